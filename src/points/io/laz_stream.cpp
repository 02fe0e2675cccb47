#include "points/io/laz_stream.hpp"

#include "points/io/laz_record.hpp"

namespace cistern::io {
namespace {

template <class T>
void put_field(std::string& bytes, std::size_t offset, std::uint64_t value) {
  for (std::size_t i = 0; i < sizeof(T); ++i) bytes[offset + i] = static_cast<char>(value >> 8 * i);
}

/// A LAS 1.4 header, LASzip's record and the position of the table.
std::string make_run_header(const LasHeader& header, const LazRun& run) {
  constexpr std::size_t kVlr = 375, kPayload = kVlr + 54;
  const std::size_t points_offset = kPayload + header.compression->size();
  std::string bytes = std::string(kPayload, '\0') + *header.compression + std::string(8, '\0');
  bytes.replace(0, 4, "LASF").replace(24, 2, "\1\4").replace(kVlr + 2, 14, "laszip encoded");
  put_field<std::uint16_t>(bytes, 94, kVlr);
  put_field<std::uint32_t>(bytes, 96, points_offset);
  put_field<std::uint32_t>(bytes, 100, 1);
  put_field<std::uint8_t>(bytes, 104, header.format | 0x80U);
  put_field<std::uint16_t>(bytes, 105, header.record_bytes);
  put_field<std::uint64_t>(bytes, 247, run.points);
  put_field<std::uint16_t>(bytes, kVlr + 18, 22204);
  put_field<std::uint16_t>(bytes, kVlr + 20, header.compression->size());
  put_field<std::uint32_t>(bytes, kPayload + kLazChunkPointsOffset, run.chunk_points);
  // A position that points at itself says that there is no table.
  const std::uint64_t table_offset = bytes.size() + run.end_position - run.position;
  put_field<std::uint64_t>(bytes, points_offset, run.tabled ? table_offset : points_offset);
  return bytes;
}

}  // namespace

LazStream::LazStream(const ByteReader& file, const LasHeader& header, const LazRun& run)
    : header_(make_run_header(header, run)),
      bytes_(file.fork(run.position)),
      run_position_(run.position),
      size_bytes_(header_.size() +
                  (run.tabled ? *bytes_.remaining_bytes() : run.end_position - run.position)) {}

LazStream::int_type LazStream::underflow() {
  std::string_view next;
  if (end_offset_ < header_.size()) {
    next = std::string_view(header_).substr(end_offset_);
  } else if (end_offset_ < size_bytes_) {
    const std::uint64_t position = file_position();
    if (position != bytes_.position()) bytes_ = bytes_.fork(position);
    next = bytes_.peek(1).substr(0, size_bytes_ - end_offset_);
    bytes_.advance(next.size());
  }
  if (next.empty()) return traits_type::eof();
  char* data = const_cast<char*>(next.data());  // It is only read.
  setg(data, data, data + next.size());
  end_offset_ += next.size();
  return traits_type::to_int_type(*data);
}

LazStream::pos_type LazStream::seekoff(off_type distance, std::ios::seekdir from,
                                       std::ios::openmode mode) {
  const std::uint64_t base = from == std::ios::cur   ? offset()
                             : from == std::ios::end ? size_bytes_
                                                     : 0;
  return seekpos(static_cast<off_type>(base + distance), mode);
}

LazStream::pos_type LazStream::seekpos(pos_type to, std::ios::openmode) {
  const auto target = static_cast<std::uint64_t>(to);
  if (target > size_bytes_) return off_type{-1};
  if (target != offset()) {
    setg(nullptr, nullptr, nullptr);
    end_offset_ = target;
  }
  return to;
}

}  // namespace cistern::io
