#pragma once

#include <optional>
#include <string_view>

// Numbers as people and spreadsheets write them.
namespace cistern::io {

/// Where the last point or comma is, or `npos`.
inline std::size_t find_decimal_mark(std::string_view number) {
  std::size_t end = number.size();
  while (end > 0 && number[end - 1] != '.' && number[end - 1] != ',') --end;
  return end - 1;
}

/// A number with a decimal point or a decimal comma. Its thousands may be grouped by the other of
/// the two, an apostrophe or a no-break space.
std::optional<double> parse_field(std::string_view field);

inline bool is_number(std::string_view field) { return parse_field(field).has_value(); }

bool is_digits(std::string_view text);

}  // namespace cistern::io
