#include "points/io/binary_table.hpp"

#include <algorithm>

#include "points/io/records.hpp"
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
void read_varying_row(ByteReader& bytes, const Table& table, std::endian order, Coordinates to) {
  for (const Column& column : table.columns) {
    const char* value = bytes.take(column_bytes(column)).data();
    if (column.list_length) {
      skip_list(bytes, column, load_as_double(value, *column.list_length, order));
    } else if (column.axis) {
      to.set(0, *column.axis, load_as_double(value, column.dtype, order));
    }
  }
}

void skip_binary_tables(ByteReader& bytes, const std::vector<Table>& tables, std::endian order) {
  for (const Table& table : tables) {
    require_rows(bytes, table);
    if (has_lists(table)) {
      for (std::uint64_t row = 0; row < table.rows; ++row)
        read_varying_row(bytes, table, order, {});
    } else {
      bytes.skip(table.rows * row_bytes(table));
    }
  }
}

class BinaryTableDecoder : public Decoder {
 public:
  BinaryTableDecoder(ByteReader& bytes, Tables tables, std::endian order, Share share)
      : bytes_(bytes), tables_(std::move(tables)), order_(order), share_(share) {}

  std::size_t decode(Coordinates to) override {
    to = to.slice(0, share_.size - done_);
    if (has_lists(tables_.points)) {
      for (std::size_t i = 0; i < to.size(); ++i) {
        read_varying_row(bytes_, tables_.points, order_, to.slice(i, 1));
      }
    } else {
      read_records(bytes_, tables_.points, order_, to);
    }
    done_ += to.size();
    return to.size();
  }

  void require_end() override {
    if (!share_.last) return;
    skip_binary_tables(bytes_, tables_.after, order_);
    require_binary_end(bytes_);
  }

 private:
  ByteReader& bytes_;
  Tables tables_;
  std::endian order_;
  Share share_;
  std::uint64_t done_ = 0;
};

}  // namespace

Body open_binary_tables(ByteReader& bytes, const Tables& tables, std::endian order, FilePart part) {
  const DType dtype = coordinate_dtype(tables.points);
  if (has_lists(tables.points)) {
    if (part.index > 0) return {dtype};
    part = {};
  }
  skip_binary_tables(bytes, tables.before, order);
  const Share share = seek_share(bytes, tables.points, part);
  return {dtype, share.size, std::make_unique<BinaryTableDecoder>(bytes, tables, order, share)};
}

void require_binary_intact(const ByteReader& bytes) {
  if (bytes.decodes_utf16()) {
    throw FormatError("its binary data was saved as UTF-16 text, which destroys it; ",
                      "copy the original again, byte for byte");
  }
}

void require_binary_end(ByteReader& bytes) {
  const std::optional<std::uint64_t> extra_bytes = bytes.remaining_bytes();
  for (std::string_view rest = bytes.peek(1); !rest.empty(); rest = bytes.peek(1)) {
    if (!std::ranges::all_of(rest, [](char c) { return c == 0 || is_space(c); })) {
      throw FormatError("the file has ", extra_bytes ? std::to_string(*extra_bytes) : "some",
                        " bytes more than its header claims; ",
                        "the header is wrong, or the file was copied as text");
    }
    bytes.advance(rest.size());
  }
}

}  // namespace cistern::io
