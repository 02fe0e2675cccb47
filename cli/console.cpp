#include "console.hpp"

#include <algorithm>
#include <iostream>
#include <string>

#include "cistern/core/error.hpp"

namespace cistern::cli {

void flush_standard_output() {
  if (!std::cout.flush()) {
    throw IoError("standard output: cannot write: ", write_failure().message());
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
