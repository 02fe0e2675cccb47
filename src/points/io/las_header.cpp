#include "points/io/las_header.hpp"

#include <cmath>

namespace cistern::io {
namespace {

/// The sizes of the headers of versions 1.0 to 1.4.
constexpr std::array<std::size_t, 5> kLasHeaderBytes = {227, 227, 227, 235, 375};

/// A copy of the header, in which the fields of later versions are zero.
std::string peek_las_fields(ByteReader& bytes) {
  std::string fields(bytes.peek(kLasHeaderBytes.back()).substr(0, kLasHeaderBytes.back()));
  const std::size_t found_bytes = fields.size();
  fields.resize(kLasHeaderBytes.back());
  const unsigned major = load<std::uint8_t>(&fields[24]);
  const unsigned minor = load<std::uint8_t>(&fields[25]);
  if (found_bytes < kLasHeaderBytes.front()) {
    throw FormatError("the file is truncated: it ends within its LAS header");
  }
  if (major != 1 || minor >= kLasHeaderBytes.size()) {
    throw FormatError("it is of LAS version ", major, ".", minor, "; only 1.0 to 1.4 can be read");
  }
  if (const std::size_t size = load<std::uint16_t>(&fields[94]); size < kLasHeaderBytes[minor]) {
    throw FormatError("its header claims ", size, " bytes, but that of LAS 1.", minor, " has ",
                      kLasHeaderBytes[minor]);
  }
  std::ranges::fill(std::span(fields).subspan(kLasHeaderBytes[minor]), 0);
  return fields;
}

void parse_record_format(const std::string& fields, LasHeader& header) {
  header.format = load<std::uint8_t>(&fields[104]) & 0x3F;  // The top bits mark compression.
  header.record_bytes = load<std::uint16_t>(&fields[105]);
  if (header.format >= kLasRecordBytes.size()) {
    throw FormatError("its point format is ", +header.format, "; LAS has 0 to 10");
  }
  if (header.record_bytes < kLasRecordBytes[header.format]) {
    throw FormatError("its records claim ", header.record_bytes, " bytes, but point format ",
                      +header.format, " needs ", kLasRecordBytes[header.format]);
  }
  if (header.minor_version > 0) header.withheld_mask = header.extended() ? 0x04 : 0x80;
}

/// LAS 1.4 has a wide count beside the old one, and writers may leave either at zero.
std::uint64_t parse_las_count(const std::string& fields) {
  const auto legacy = load<std::uint32_t>(&fields[107]);
  const auto wide = load<std::uint64_t>(&fields[247]);
  if (legacy != 0 && wide != 0 && wide <= UINT32_MAX && wide != legacy) {
    throw FormatError("the header claims both ", legacy, " and ", wide, " points; correct it");
  }
  return wide != 0 ? wide : legacy;
}

void parse_axis(const std::string& fields, std::size_t axis, LasHeader& header) {
  const double scale = header.scaling.scale[axis] = load<double>(&fields[131 + 8 * axis]);
  const double offset = header.scaling.offset[axis] = load<double>(&fields[155 + 8 * axis]);
  header.max[axis] = load<double>(&fields[179 + 16 * axis]);
  header.min[axis] = load<double>(&fields[187 + 16 * axis]);
  if (!std::isnormal(scale) || !std::isfinite(offset)) {
    throw FormatError("its ", "xyz"[axis], " axis has scale ", scale, " and offset ", offset,
                      "; the header is damaged");
  }
}

std::string find_compression(ByteReader& bytes, std::uint32_t vlr_count) {
  constexpr std::size_t kVlrHeaderBytes = 54;
  constexpr std::uint16_t kLaszipRecord = 22204;
  for (; vlr_count > 0; --vlr_count) {
    const std::string_view vlr = bytes.take(kVlrHeaderBytes);
    const bool found = vlr.substr(2).starts_with("laszip encoded") &&
                       load<std::uint16_t>(&vlr[18]) == kLaszipRecord;
    const std::string_view payload = bytes.take(load<std::uint16_t>(&vlr[20]));
    if (found) return std::string(payload);
  }
  throw FormatError("its points are marked as compressed, but LASzip's record is missing");
}

void skip_to(ByteReader& bytes, std::uint64_t position, const char* what) {
  if (position < bytes.position()) {
    throw FormatError("the header claims that ", what, " start at byte ", position,
                      ", but what comes before them reaches to ", bytes.position());
  }
  bytes.skip(position - bytes.position());
}

}  // namespace

LasHeader read_las_header(ByteReader& bytes) {
  const std::string fields = peek_las_fields(bytes);
  bytes.skip(load<std::uint16_t>(&fields[94]));
  LasHeader header{.minor_version = load<std::uint8_t>(&fields[25]),
                   .points = parse_las_count(fields),
                   .evlr_position = load<std::uint64_t>(&fields[235]),
                   .evlr_count = load<std::uint32_t>(&fields[243])};
  parse_record_format(fields, header);
  for (std::size_t axis = 0; axis < 3; ++axis) parse_axis(fields, axis, header);
  if (const auto position = load<std::uint64_t>(&fields[227])) header.waveform_position = position;
  if (load<std::uint8_t>(&fields[104]) != header.format) {
    header.compression = find_compression(bytes, load<std::uint32_t>(&fields[100]));
  }
  skip_to(bytes, load<std::uint32_t>(&fields[96]), "the points");
  return header;
}

void skip_las_evlrs(ByteReader& bytes, const LasHeader& header) {
  constexpr std::size_t kEvlrHeaderBytes = 60;
  if (header.evlr_count > 0) skip_to(bytes, header.evlr_position, "the extended records");
  for (std::uint32_t i = 0; i < header.evlr_count; ++i) {
    bytes.skip(load<std::uint64_t>(&bytes.take(kEvlrHeaderBytes)[20]));
  }
}

}  // namespace cistern::io
