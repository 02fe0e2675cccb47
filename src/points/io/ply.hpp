#pragma once

#include <bit>
#include <optional>

#include "points/io/decoder.hpp"
#include "points/io/line_reader.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

struct PlyHeader {
  std::optional<std::endian> order;  ///< Nothing for ascii.
  Tables elements;
};

/// Reads up to the end of the end_header line.
PlyHeader read_ply_header(LineReader& lines);

Body open_ply(ByteReader& bytes, FilePart part);

}  // namespace cistern::io
