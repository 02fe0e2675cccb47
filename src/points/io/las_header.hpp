#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "points/io/byte_reader.hpp"
#include "points/io/scalars.hpp"

namespace cistern::io {

/// The sizes of the records of point formats 0 to 10, without extra bytes.
inline constexpr std::array<std::size_t, 11> kLasRecordBytes = {20, 28, 26, 34, 57, 63,
                                                                30, 36, 38, 59, 67};

/// Turns the integers that start every record into a point.
struct LasScaling {
  /// A withheld point becomes NaN, so that a build skips and counts it.
  void unpack(const char* record, bool withheld, double* point) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      point[axis] = load<std::int32_t>(record + 4 * axis) * scale[axis] + offset[axis];
    }
    if (withheld) [[unlikely]] {
      std::fill_n(point, 3, std::numeric_limits<double>::quiet_NaN());
    }
  }

  std::array<double, 3> scale{};
  std::array<double, 3> offset{};
};

struct LasHeader {
  /// Formats 6 to 10, which order their flags otherwise and are compressed in layers.
  bool extended() const { return format >= 6; }

  std::uint8_t minor_version = 0;
  std::uint8_t format = 0;
  std::uint16_t record_bytes = 0;
  std::uint64_t points = 0;
  LasScaling scaling;
  std::array<double, 3> min{};
  std::array<double, 3> max{};
  std::uint8_t withheld_mask = 0;                  ///< In byte 15 of a record.
  std::optional<std::uint64_t> waveform_position;  ///< If the file holds waveforms.
  std::uint64_t evlr_position = 0;
  std::uint32_t evlr_count = 0;
  std::optional<std::string> compression;  ///< In a LAZ file, what LASzip's record holds.
};

/// Reads the header and the variable-length records, up to the first point.
LasHeader read_las_header(ByteReader& bytes);

/// Passes the extended records after the points. Throws `FormatError` if one is cut short.
void skip_las_evlrs(ByteReader& bytes, const LasHeader& header);

}  // namespace cistern::io
