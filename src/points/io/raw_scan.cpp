#include "points/io/raw_scan.hpp"

#include "points/io/binary_table.hpp"
#include "points/io/records.hpp"

namespace cistern::io {
namespace {

/// The records of a file of `file_bytes`.
Table raw_table(const RawFormat& format, std::uint64_t file_bytes) {
  const std::size_t record_bytes = format.values * sizeof(float);
  if (file_bytes % record_bytes != 0) {
    throw FormatError("its ", file_bytes, " bytes are not whole ", format.name, " points of ",
                      record_bytes, " bytes; it is truncated, or of another format");
  }
  Table points{"points",
               file_bytes / record_bytes,
               {{"x"}, {"y"}, {"z"}, {.name = "others", .count = format.values - 3}}};
  mark_coordinates(points);
  return points;
}

/// Reads records for as long as they come.
class RawPipeDecoder : public Decoder {
 public:
  RawPipeDecoder(ByteReader& bytes, const RawFormat& format)
      : bytes_(bytes), format_(format), records_(raw_table(format, 0)) {}

  std::size_t decode(Coordinates to) override {
    to = to.slice(0, bytes_.peek(ByteReader::kChunkBytes).size() / row_bytes(records_));
    read_records(bytes_, records_, std::endian::little, to);
    return to.size();
  }

  void require_end() override { raw_table(format_, bytes_.position() + bytes_.peek(0).size()); }

 private:
  ByteReader& bytes_;
  RawFormat format_;
  Table records_;
};

}  // namespace

Body open_raw_scan(ByteReader& bytes, const RawFormat& format, FilePart part) {
  if (part.index == 0) require_raw_format(bytes, format);
  if (const std::optional<std::uint64_t> file_bytes = bytes.remaining_bytes()) {
    return open_binary_tables(bytes, {.points = raw_table(format, *file_bytes)},
                              std::endian::little, part);
  }
  return {DType::Float32, std::nullopt, std::make_unique<RawPipeDecoder>(bytes, format)};
}

}  // namespace cistern::io
