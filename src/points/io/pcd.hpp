#pragma once

#include <cstdint>

#include "cistern/points/io/read_points.hpp"
#include "points/io/line_reader.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

enum class PcdData : std::uint8_t { Ascii, Binary, Compressed };

struct PcdHeader {
  Table points;  ///< With its coordinates marked.
  PcdData data = PcdData::Ascii;
};

/// Reads up to the end of the DATA line.
PcdHeader read_pcd_header(LineReader& lines);

/// Reads what follows "DATA binary_compressed".
PointCloud read_pcd_compressed(ByteReader& bytes, Table points, Location location);

PointCloud read_pcd(ByteReader& bytes, Location location);

}  // namespace cistern::io
