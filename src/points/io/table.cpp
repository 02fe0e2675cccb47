#include "points/io/table.hpp"

#include <algorithm>
#include <array>

#include "cistern/core/error.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

std::string column_names(const Table& table) {
  std::string names;
  for (const Column& column : table.columns) names += (names.empty() ? "" : " ") + column.name;
  return names;
}

Column& find_coordinate(Table& table, std::string_view name) {
  const auto is_named = [&](const Column& column) { return lowercase(column.name) == name; };
  const auto matches = std::ranges::count_if(table.columns, is_named);
  if (matches != 1) {
    throw FormatError("the points have ", matches == 0 ? "no" : "more than one", " field named ",
                      name, "; their fields are ", quote(column_names(table)));
  }
  return *std::ranges::find_if(table.columns, is_named);
}

}  // namespace

std::size_t column_bytes(const Column& column) {
  return column.list_length ? size_bytes(*column.list_length)
                            : column.count * size_bytes(column.dtype);
}

std::size_t row_bytes(const Table& table) {
  std::size_t total = 0;
  for (const Column& column : table.columns) {
    if (column.count > kMaxRowBytes || total + column_bytes(column) > kMaxRowBytes) {
      throw FormatError("field ", quote(column.name), " makes a record larger than the limit of ",
                        kMaxRowBytes >> 20, " MiB");
    }
    total += column_bytes(column);
  }
  return total;
}

void mark_coordinates(Table& table) {
  constexpr std::array<std::string_view, 3> kNames = {"x", "y", "z"};
  for (std::size_t axis = 0; axis < kNames.size(); ++axis) {
    Column& column = find_coordinate(table, kNames[axis]);
    if (column.count != 1 || column.list_length) {
      throw FormatError("field ", column.name, " must hold one value for each point");
    }
    column.axis = axis;
  }
}

DType coordinate_dtype(const Table& table) {
  const bool wide = std::ranges::any_of(table.columns, [](const Column& column) {
    return column.axis && column.dtype != DType::Float32;
  });
  return wide ? DType::Float64 : DType::Float32;
}

void require_room(const Table& table, std::size_t least_row_bytes, std::uint64_t available_bytes) {
  const std::uint64_t room = available_bytes / least_row_bytes;
  if (table.rows > room) {
    throw FormatError("the header claims ", table.rows, " ", table.noun,
                      ", but the file has room for at most ", room,
                      "; it is truncated, or the header is wrong");
  }
}

}  // namespace cistern::io
