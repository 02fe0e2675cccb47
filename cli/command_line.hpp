#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <string>
#include <type_traits>

#include "usage_error.hpp"

namespace cistern::cli {

/// Adds an option that takes one decimal number. CLI11's own reading would take 010 for eight and
/// an empty value for zero.
template <class Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, Number& value,
                        const std::string& help) {
  const auto parse = [name, &value](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc::result_out_of_range)
      throw UsageError(name, " ", text, " is out of range");
    if (error != std::errc() || stop != end || (std::is_integral_v<Number> && value < 0)) {
      throw UsageError(
          name, " is '", text, "'; it must be ",
          std::is_integral_v<Number> ? "a whole number, not negative" : "a number, such as 0.5");
    }
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

/// Runs the subcommand that the arguments name, or prints the help or the version that they ask
/// for. Throws `UsageError` if they make no sense.
void dispatch(CLI::App& app, const std::vector<std::string>& words);

}  // namespace cistern::cli
