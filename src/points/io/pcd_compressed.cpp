#include <lzf.h>

#include <cstring>

#include "points/io/coordinates.hpp"
#include "points/io/pcd.hpp"
#include "points/io/scalars.hpp"

namespace cistern::io {
namespace {

/// LZF's longest copy gives 264 bytes for 3.
constexpr std::uint64_t kMaxExpansion = 88;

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

Buffer<char> take_block(ByteReader& bytes, std::size_t size_bytes) {
  if (size_bytes > bytes.remaining_bytes()) {
    throw FormatError("the compressed data claims ", size_bytes, " bytes, but ",
                      bytes.remaining_bytes(), " follow; the file is truncated");
  }
  Buffer<char> block(Location::host(), size_bytes);
  for (std::size_t at = 0; at < size_bytes; at += ByteReader::kChunkBytes) {
    const std::string_view chunk = bytes.take(std::min(size_bytes - at, ByteReader::kChunkBytes));
    std::memcpy(block.data() + at, chunk.data(), chunk.size());
  }
  return block;
}

Buffer<char> decompress(Buffer<char> packed, std::uint32_t plain_bytes) {
  if (plain_bytes != 0 && plain_bytes <= packed.size() * kMaxExpansion) {
    Buffer<char> plain(Location::host(), plain_bytes);
    const auto packed_bytes = static_cast<unsigned>(packed.size());
    if (lzf_decompress(packed.data(), packed_bytes, plain.data(), plain_bytes) == plain_bytes) {
      return plain;
    }
  }
  // Some writers store what they cannot shrink. LZF comes first, as it may give equal sizes too.
  if (packed.size() == plain_bytes) return packed;
  throw FormatError("the compressed data is damaged: its ", packed.size(),
                    " bytes do not expand to the ", plain_bytes, " that it claims");
}

}  // namespace

PointCloud read_pcd_compressed(ByteReader& bytes, Table points, Location location) {
  if (points.rows == 0) return Coordinates(points, location).finish();
  const std::uint32_t packed_bytes = take_size(bytes);
  const std::uint32_t plain_bytes = take_size(bytes);
  match_columns(points, plain_bytes);
  const Buffer<char> plain = decompress(take_block(bytes, packed_bytes), plain_bytes);

  // The data holds one field after another, each for all the points.
  Coordinates coordinates(points, location);
  const char* values = plain.data();
  for (const Column& column : points.columns) {
    if (column.axis) {
      coordinates.set(0, *column.axis, {values, points.rows, column_bytes(column), column.dtype});
    }
    values += points.rows * column_bytes(column);
  }
  return std::move(coordinates).finish();
}

}  // namespace cistern::io
