#include "points/io/records.hpp"

#include <cstring>
#include <limits>

namespace cistern::io {
namespace {

/// Where a row holds x, y and z just as the result does, if it does.
std::optional<std::size_t> packed_offset_bytes(const Table& table, std::endian order, DType dtype) {
  if (order != std::endian::native) return std::nullopt;
  std::size_t offset_bytes = 0;
  std::size_t next_axis = 0;
  for (const Column& column : table.columns) {
    if (column.axis == next_axis && column.dtype == dtype) {
      if (++next_axis == 3) return offset_bytes;
    } else if (next_axis == 0) {
      offset_bytes += column_bytes(column);
    } else {
      break;
    }
  }
  return std::nullopt;
}

template <class Real>
void copy_packed(const char* from, std::size_t stride_bytes, Coordinates to) {
  Real* values = to.values<Real>();
  for (std::size_t i = 0; i < to.size(); ++i) {
    std::memcpy(values + 3 * i, from + i * stride_bytes, 3 * sizeof(Real));
  }
}

}  // namespace

void require_rows(const ByteReader& bytes, const Table& table) {
  constexpr std::uint64_t kLargestFileBytes = std::numeric_limits<std::int64_t>::max();
  require_room(table, row_bytes(table), bytes.remaining_bytes().value_or(kLargestFileBytes));
}

Share seek_share(ByteReader& bytes, const Table& table, FilePart part) {
  require_rows(bytes, table);
  const Share share = share_of(table.rows, part);
  bytes.skip(share.first * row_bytes(table));
  return share;
}

void read_records(ByteReader& bytes, const Table& table, std::endian order, Coordinates to) {
  const std::size_t stride_bytes = row_bytes(table);
  const std::optional<std::size_t> packed = packed_offset_bytes(table, order, to.dtype());
  if (packed && stride_bytes == to.point_bytes()) return bytes.take_into(to.bytes());

  unpack_records(bytes, stride_bytes, to, [&](const char* values, Coordinates points) {
    if (packed) {
      const auto copy = to.dtype() == DType::Float32 ? copy_packed<float> : copy_packed<double>;
      return copy(values + *packed, stride_bytes, points);
    }
    for (const Column& column : table.columns) {
      if (column.axis) points.set_axis(*column.axis, {values, stride_bytes, column.dtype, order});
      values += column_bytes(column);
    }
  });
}

}  // namespace cistern::io
