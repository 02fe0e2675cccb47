#pragma once

#include <cstdint>

#include "points/io/decoder.hpp"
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

/// Opens what follows "DATA binary_compressed".
Body open_pcd_compressed(ByteReader& bytes, Table points, FilePart part);

Body open_pcd(ByteReader& bytes, FilePart part);

}  // namespace cistern::io
