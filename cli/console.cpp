#include "console.hpp"

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <string>
#include <system_error>

#include "cistern/core/error.hpp"

namespace cistern::cli {

void flush_standard_output() {
  if (!std::cout.flush()) {
    throw IoError("standard output: cannot write: ", std::generic_category().message(errno));
  }
}

void print_result(std::string_view text) {
  std::cout << text;
  flush_standard_output();
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
  return shown;
}

void print_message(std::string_view line) { std::cerr << printable(line) + '\n'; }

}  // namespace cistern::cli
