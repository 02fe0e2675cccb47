#include "points/io/binary_table.hpp"

#include <algorithm>

#include "points/io/coordinates.hpp"
#include "points/io/scalars.hpp"
#include "points/io/text.hpp"

namespace cistern::io {
namespace {

bool has_lists(const Table& table) {
  return std::ranges::any_of(table.columns,
                             [](const Column& column) { return column.list_length.has_value(); });
}

void skip_list(ByteReader& bytes, const Column& column, double length) {
  const double list_bytes = length * static_cast<double>(size_bytes(column.dtype));
  if (list_bytes < 0 || list_bytes > kMaxRowBytes) {
    throw FormatError("a list ", quote(column.name), " claims ", static_cast<std::int64_t>(length),
                      " values; the file is damaged, or the header is wrong");
  }
  bytes.take(static_cast<std::size_t>(list_bytes));
}

/// Rows with lists differ in size, so each must be walked to find the next.
void read_varying_rows(ByteReader& bytes, const Table& table, std::endian order, Coordinates* to) {
  for (std::uint64_t row = 0; row < table.rows; ++row) {
    for (const Column& column : table.columns) {
      const char* value = bytes.take(column_bytes(column)).data();
      if (column.list_length) {
        skip_list(bytes, column, load_as_double(value, *column.list_length, order));
      } else if (to != nullptr && column.axis) {
        to->set(row, *column.axis, load_as_double(value, column.dtype, order));
      }
    }
  }
}

void read_uniform_rows(ByteReader& bytes, const Table& table, std::endian order, Coordinates* to) {
  const std::size_t stride_bytes = row_bytes(table);
  const std::size_t batch = std::max<std::size_t>(ByteReader::kChunkBytes / stride_bytes, 1);
  for (std::uint64_t row = 0; row < table.rows; row += batch) {
    const std::size_t count = std::min<std::uint64_t>(batch, table.rows - row);
    const char* values = bytes.take(count * stride_bytes).data();
    for (const Column& column : table.columns) {
      if (to != nullptr && column.axis) {
        to->set(row, *column.axis, {values, count, stride_bytes, column.dtype, order});
      }
      values += column_bytes(column);
    }
  }
}

void read_rows(ByteReader& bytes, const Table& table, std::endian order, Coordinates* to) {
  (has_lists(table) ? read_varying_rows : read_uniform_rows)(bytes, table, order, to);
}

}  // namespace

PointCloud read_binary_points(ByteReader& bytes, const Table& table, std::endian order,
                              Location location) {
  require_room(table, row_bytes(table), bytes.remaining_bytes());
  Coordinates coordinates(table, location);
  read_rows(bytes, table, order, &coordinates);
  return std::move(coordinates).finish();
}

void skip_binary_table(ByteReader& bytes, const Table& table, std::endian order) {
  require_room(table, row_bytes(table), bytes.remaining_bytes());
  read_rows(bytes, table, order, nullptr);
}

void require_binary_intact(const ByteReader& bytes) {
  if (bytes.decodes_utf16()) {
    throw FormatError("its binary data was saved as UTF-16 text, which destroys it; ",
                      "copy the original again, byte for byte");
  }
}

void require_binary_end(ByteReader& bytes) {
  const std::uint64_t extra_bytes = bytes.remaining_bytes();
  for (std::string_view rest = bytes.peek(1); !rest.empty(); rest = bytes.peek(1)) {
    if (!std::ranges::all_of(rest, [](char c) { return c == 0 || is_space(c); })) {
      throw FormatError("the file has ", extra_bytes, " bytes more than its header claims; ",
                        "the header is wrong, or the file was copied as text");
    }
    bytes.advance(rest.size());
  }
}

}  // namespace cistern::io
