#pragma once

#include <bit>

#include "points/io/byte_reader.hpp"
#include "points/io/decoder.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

/// Opens tables that reach to the end of the file. Those after the points are read too, since only
/// that end shows that the counts are true.
Body open_binary_tables(ByteReader& bytes, const Tables& tables, std::endian order, FilePart part);

/// Throws `FormatError` if the file was saved as UTF-16 text, which binary data does not survive.
void require_binary_intact(const ByteReader& bytes);

/// Throws `FormatError` if more than zeros and white space follow, since points would be lost.
void require_binary_end(ByteReader& bytes);

}  // namespace cistern::io
