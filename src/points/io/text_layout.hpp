#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "points/io/column_names.hpp"

namespace cistern::io {

struct NumberedLine {
  [[noreturn]] void refuse(std::string_view fault) const;

  std::string_view text;
  std::uint64_t number = 0;  ///< From 1.
};

/// How the rows of a text table hold their points.
struct TextLayout {
  /// Whether a line is blank or a comment. One that may be a row with a label such as #12 is not.
  bool passes_over(std::string_view line) const;

  std::uint64_t first_line = 0;
  char separator = ' ';
  AxisColumns axes = kFirstColumns;
  std::size_t least_fields = 0;        ///< In a row. Empty ones at its end count towards this,
  std::size_t most_fields = 0;         ///< but not towards this.
  bool named = false;                  ///< Whether a header tells the columns.
  std::optional<std::uint64_t> count;  ///< Of points, if a line gives it as in a PTS file.
};

/// The number on a line that holds nothing else.
std::optional<std::uint64_t> parse_count_line(std::string_view line);

/// Judges a table by the lines at its start. Throws `FormatError` rather than guess.
TextLayout find_text_layout(std::span<const NumberedLine> lines);

/// Throws `FormatError` if the first rows, from `layout.first_line`, can be read in two ways.
void require_one_reading(std::span<const NumberedLine> lines, const TextLayout& layout);

}  // namespace cistern::io
