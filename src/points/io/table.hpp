#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cistern/core/dtype.hpp"

namespace cistern::io {

/// A field of a PCD file or a property of a PLY element.
struct Column {
  std::string name;
  DType dtype = DType::Float32;
  std::uint64_t count = 1;           ///< Values in each row, unless the column is a list.
  std::optional<DType> list_length;  ///< For a list: the type of the count that leads its values.
  std::optional<std::size_t> axis;   ///< 0, 1 or 2, if `mark_coordinates` found x, y or z here.
};

/// What a header claims about a run of like records.
struct Table {
  std::string noun;  ///< What messages call the rows, such as "points".
  std::uint64_t rows = 0;
  std::vector<Column> columns;
};

/// The tables of a file, in the order of their data.
struct Tables {
  std::vector<Table> before;
  Table points;  ///< With its coordinates marked.
  std::vector<Table> after;
};

inline constexpr std::size_t kMaxRowBytes = std::size_t{16} << 20;

/// The size of a column in one binary row; for a list, of an empty one.
std::size_t column_bytes(const Column& column);

/// The sum of `column_bytes`. Throws `FormatError` above `kMaxRowBytes`.
std::size_t row_bytes(const Table& table);

/// Sets the axis of the columns named x, y and z, in either case. Throws `FormatError` unless each
/// is there once, as a single value.
void mark_coordinates(Table& table);

/// `Float32` if the marked columns all are, and otherwise `Float64`.
DType coordinate_dtype(const Table& table);

/// Throws `FormatError` if the rows, of at least `least_row_bytes` each, cannot fit.
void require_room(const Table& table, std::size_t least_row_bytes, std::uint64_t available_bytes);

}  // namespace cistern::io
