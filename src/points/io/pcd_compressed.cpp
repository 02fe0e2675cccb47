#include <algorithm>

#include "points/io/binary_table.hpp"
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

void require_block(const ByteReader& bytes, std::uint32_t packed_bytes, std::uint32_t plain_bytes) {
  const std::uint64_t available_bytes = *bytes.remaining_bytes();
  if (packed_bytes > available_bytes) {
    throw FormatError("the compressed data claims ", packed_bytes, " bytes, but ", available_bytes,
                      " follow; the file is truncated");
  }
  if (plain_bytes > packed_bytes * LzfReader::kMaxExpansion) {
    throw FormatError("the compressed data is damaged: its ", packed_bytes,
                      " bytes cannot expand to the ", plain_bytes, " that it claims");
  }
}

/// Some writers store what they cannot shrink. Equal sizes alone do not show it: LZF may give them.
bool is_stored(const ByteReader& bytes, std::uint32_t packed_bytes, std::uint32_t plain_bytes) {
  if (packed_bytes != plain_bytes) return false;
  try {
    LzfReader plain(bytes.fork(), packed_bytes);
    plain.skip(plain_bytes);
    plain.require_end();
    return false;
  } catch (const FormatError&) {
    return true;
  }
}

/// The data holds one field after another, each for all the points, so each axis has a cursor. It
/// sets out from where the one before it first stops, so a whole read expands the data only once.
template <class Reader>
class ColumnDecoder : public Decoder {
 public:
  ColumnDecoder(ByteReader& after, Reader plain, Table points)
      : after_(after), points_(std::move(points)) {
    cursors_.push_back(std::move(plain));
  }

  std::size_t decode(Coordinates to) override {
    to = to.slice(0, points_.rows - done_);
    std::size_t cursor = 0;
    gap_bytes_ = 0;
    for (const Column& column : points_.columns) {
      if (!column.axis) {
        gap_bytes_ += points_.rows * column_bytes(column);
        continue;
      }
      if (done_ == 0 && cursor > 0) cursors_.push_back(cursors_.back().fork());
      if (done_ == 0) cursors_.back().skip(gap_bytes_);
      read_axis(cursors_[cursor++], column, to);
      gap_bytes_ = (points_.rows - done_ - to.size()) * column_bytes(column);
    }
    done_ += to.size();
    return to.size();
  }

  void require_end() override {
    if constexpr (std::is_same_v<Reader, LzfReader>) {
      cursors_.back().skip(gap_bytes_);
      cursors_.back().require_end();
    }
    require_binary_end(after_);
  }

 private:
  static void read_axis(Reader& plain, const Column& column, Coordinates to) {
    constexpr std::size_t kBatchValues = 2048;
    const std::size_t value_bytes = column_bytes(column);
    for (std::size_t first = 0; first < to.size(); first += kBatchValues) {
      const Coordinates batch = to.slice(first, kBatchValues);
      const char* values = plain.take(batch.size() * value_bytes).data();
      batch.set_axis(*column.axis, {values, value_bytes, column.dtype});
    }
  }

  ByteReader& after_;
  Table points_;
  std::vector<Reader> cursors_;
  std::uint64_t done_ = 0;
  std::uint64_t gap_bytes_ = 0;  // From the cursor that read last to the next axis, or the end.
};

template <class Reader>
std::unique_ptr<Decoder> decode_columns(ByteReader& after, Reader plain, const Table& points) {
  return std::make_unique<ColumnDecoder<Reader>>(after, std::move(plain), points);
}

}  // namespace

Body open_pcd_compressed(ByteReader& bytes, Table points, FilePart part) {
  const DType dtype = coordinate_dtype(points);
  if (part.index > 0) return {dtype};
  if (points.rows == 0) {
    require_binary_end(bytes);
    return {dtype};
  }
  const std::uint32_t packed_bytes = take_size(bytes);
  const std::uint32_t plain_bytes = take_size(bytes);
  match_columns(points, plain_bytes);
  bytes.make_seekable();
  require_block(bytes, packed_bytes, plain_bytes);
  ByteReader block = bytes.fork();
  bytes.skip(packed_bytes);
  if (is_stored(block, packed_bytes, plain_bytes)) {
    return {dtype, points.rows, decode_columns(bytes, std::move(block), points)};
  }
  return {dtype, points.rows,
          decode_columns(bytes, LzfReader(std::move(block), packed_bytes), points)};
}

}  // namespace cistern::io
