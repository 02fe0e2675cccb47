#pragma once

#include "points/io/decoder.hpp"
#include "points/io/las_header.hpp"

namespace cistern::io {

/// Opens a LAS or LAZ file.
Body open_las(ByteReader& bytes, FilePart part);

/// Opens what follows the header of a LAZ file.
Body open_laz(ByteReader& bytes, const LasHeader& header, FilePart part);

}  // namespace cistern::io
