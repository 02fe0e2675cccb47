#pragma once

#include <filesystem>

#include "points/io/byte_reader.hpp"
#include "points/io/decoder.hpp"

namespace cistern::io {

/// Reads the header. Goes by the content where that tells the format, and by the name only where
/// it cannot.
Body open_any_format(ByteReader& bytes, const std::filesystem::path& path, FilePart part);

}  // namespace cistern::io
