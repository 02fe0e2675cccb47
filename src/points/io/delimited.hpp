#pragma once

#include "points/io/byte_reader.hpp"
#include "points/io/decoder.hpp"

namespace cistern::io {

/// Opens text with a point on each line, such as an XYZ, CSV or PTS file.
Body open_delimited(ByteReader& bytes, FilePart part);

}  // namespace cistern::io
