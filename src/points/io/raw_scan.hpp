#pragma once

#include "points/io/decoder.hpp"
#include "points/io/raw_format.hpp"

namespace cistern::io {

/// Throws `FormatError` if the size or the first values show the file to be something else.
Body open_raw_scan(ByteReader& bytes, const RawFormat& format, FilePart part);

}  // namespace cistern::io
