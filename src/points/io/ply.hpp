#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "cistern/points/io/read_points.hpp"
#include "points/io/line_reader.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

/// The elements of a PLY file, in the order of their data.
struct PlyHeader {
  std::optional<std::endian> order;  ///< Nothing for ascii.
  std::vector<Table> before;
  Table vertices;  ///< With its coordinates marked.
  std::vector<Table> after;
};

/// Reads up to the end of the end_header line.
PlyHeader read_ply_header(LineReader& lines);

PointCloud read_ply(ByteReader& bytes, Location location);

}  // namespace cistern::io
