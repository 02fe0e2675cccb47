#pragma once

#include <string>
#include <string_view>

#include "process.hpp"

// Standard output carries results, for programs; standard error carries messages, for people.
namespace cistern::cli {

/// Throws `IoError` if standard output has refused anything.
void flush_standard_output();

/// Writes to standard output, and throws `IoError` if that fails.
void print_result(std::string_view text);

/// With '?' for each control character, which a terminal might obey.
std::string printable(std::string_view text);

/// Writes one printable line to standard error.
void print_message(std::string_view line);

}  // namespace cistern::cli
