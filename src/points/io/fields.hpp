#pragma once

#include <optional>
#include <string_view>
#include <vector>

// The lines of a text table that has no header of a fixed form.
namespace cistern::io {

using Fields = std::vector<std::string_view>;

/// In the order in which they are tried: a comma may be a decimal mark, and spaces may pad any of
/// the others. The space stands for any run of white space.
inline constexpr std::string_view kSeparators = ";|\t, ";

std::string_view trim(std::string_view text);

/// Splits a line into `fields`, without their padding and quotes. False if a quote is left open.
bool split_fields(std::string_view line, char separator, Fields& fields);

/// No fields if a quote is left open.
Fields split_fields(std::string_view line, char separator);

/// The number of fields, less the empty ones at the end.
std::size_t count_filled(const Fields& fields);

/// Whether a line holds nothing, or only the separators that a spreadsheet gives an empty row.
bool is_blank_row(std::string_view line);

/// The text of a line that starts with #, // or %. A spreadsheet's #N/A and the like is no comment.
std::optional<std::string_view> comment_text(std::string_view line);

}  // namespace cistern::io
