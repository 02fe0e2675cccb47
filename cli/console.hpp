#pragma once

#include <string>
#include <string_view>

// Standard output carries results, for programs; standard error carries messages, for people.
namespace cistern::cli {

/// Turns a broken pipe and a file size limit into failed writes, which get a message, where they
/// would end the process without one.
void report_failed_writes();

/// Throws `IoError` if standard output is closed. Call it before opening any file or device, which
/// would take its place.
void require_standard_output();

/// Throws `IoError` if standard output has refused anything.
void flush_standard_output();

/// Writes to standard output, and throws `IoError` if that fails.
void print_result(std::string_view text);

/// With '?' for each control character, which a terminal might obey.
std::string printable(std::string_view text);

/// Writes one printable line to standard error.
void print_message(std::string_view line);

}  // namespace cistern::cli
