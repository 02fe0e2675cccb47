#include <algorithm>

#include "points/io/coordinates.hpp"
#include "points/io/lzf_reader.hpp"
#include "points/io/pcd.hpp"
#include "points/io/scalars.hpp"

namespace cistern::io {
namespace {

std::uint32_t take_size(ByteReader& bytes) {
  return load<std::uint32_t>(bytes.take(sizeof(std::uint32_t)).data(), std::endian::little);
}

bool fills(const Table& points, std::uint32_t size_bytes) {
  return size_bytes % row_bytes(points) == 0 && size_bytes / row_bytes(points) == points.rows;
}

/// PCL leaves padding fields out of the compressed data; other writers keep them.
void match_columns(Table& points, std::uint32_t plain_bytes) {
  if (fills(points, plain_bytes)) return;
  const std::size_t claimed_row_bytes = row_bytes(points);
  std::erase_if(points.columns, [](const Column& column) { return column.name == "_"; });
  if (fills(points, plain_bytes)) return;
  throw FormatError("the header claims ", points.rows, " points of ", claimed_row_bytes,
                    " bytes, but the compressed data claims ", plain_bytes, " bytes in all");
}

void require_block(ByteReader& bytes, std::uint32_t packed_bytes, std::uint32_t plain_bytes) {
  if (packed_bytes > bytes.remaining_bytes()) {
    throw FormatError("the compressed data claims ", packed_bytes, " bytes, but ",
                      bytes.remaining_bytes(), " follow; the file is truncated");
  }
  if (plain_bytes > packed_bytes * LzfReader::kMaxExpansion) {
    throw FormatError("the compressed data is damaged: its ", packed_bytes,
                      " bytes cannot expand to the ", plain_bytes, " that it claims");
  }
}

/// Some writers store what they cannot shrink. Equal sizes alone do not show it: LZF may give them.
bool is_stored(ByteReader& bytes, std::uint32_t packed_bytes, std::uint32_t plain_bytes) {
  return packed_bytes == plain_bytes &&
         !expands_to(bytes.peek(packed_bytes).substr(0, packed_bytes), plain_bytes);
}

/// The data holds one field after another, each for all the points.
template <class Reader>
PointCloud read_columns(Reader& plain, const Table& points, Location location) {
  constexpr std::size_t kBatchValues = 2048;
  Coordinates coordinates(points, location);
  for (const Column& column : points.columns) {
    const std::size_t value_bytes = size_bytes(column.dtype);
    const std::size_t values = points.rows * column.count;
    for (std::size_t first = 0; first < values; first += kBatchValues) {
      const std::size_t count = std::min(kBatchValues, values - first);
      const char* batch = plain.take(count * value_bytes).data();
      if (column.axis)
        coordinates.set(first, *column.axis, {batch, count, value_bytes, column.dtype});
    }
  }
  return std::move(coordinates).finish();
}

}  // namespace

PointCloud read_pcd_compressed(ByteReader& bytes, Table points, Location location) {
  if (points.rows == 0) return Coordinates(points, location).finish();
  const std::uint32_t packed_bytes = take_size(bytes);
  const std::uint32_t plain_bytes = take_size(bytes);
  match_columns(points, plain_bytes);
  require_block(bytes, packed_bytes, plain_bytes);
  if (is_stored(bytes, packed_bytes, plain_bytes)) return read_columns(bytes, points, location);

  LzfReader plain(bytes, packed_bytes);
  PointCloud cloud = read_columns(plain, points, location);
  plain.require_end();
  return cloud;
}

}  // namespace cistern::io
