#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "points/io/fields.hpp"

namespace cistern::io {

/// The columns of x, y and z, from 0.
using AxisColumns = std::array<std::size_t, 3>;

inline constexpr AxisColumns kFirstColumns = {0, 1, 2};

/// A line that names each coordinate once.
struct ColumnNames {
  AxisColumns axes = kFirstColumns;
  std::size_t filled = 0;  ///< Names, less the empty ones at the end.
  std::size_t all = 0;
  char separator = ' ';
  bool may_be_title = false;  ///< As "Exported x y z", whose first word names no usual column.
};

std::optional<ColumnNames> parse_column_names(std::string_view line);

/// Whether a line that does not name x, y and z seems yet to name `columns` columns, such that it
/// would be rash to take the first three for the coordinates.
bool names_other_columns(std::string_view line, char separator, std::size_t columns);

/// Whether text starts as `write_csv` does.
inline bool is_grid_csv(std::string_view text) { return text.starts_with("ix,iy,iz,count,mx,"); }

/// Whether a line holds only units or a rule, as may stand beneath a header.
bool is_units_row(std::string_view line, char separator);

}  // namespace cistern::io
