#pragma once

#include <bit>

#include "cistern/points/io/read_points.hpp"
#include "points/io/byte_reader.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

/// Reads the rows of a table whose coordinates are marked.
PointCloud read_binary_points(ByteReader& bytes, const Table& table, std::endian order,
                              Location location);

/// Passes the rows of a table that has no coordinates.
void skip_binary_table(ByteReader& bytes, const Table& table, std::endian order);

/// Throws `FormatError` if the file was saved as UTF-16 text, which binary data does not survive.
void require_binary_intact(const ByteReader& bytes);

/// Throws `FormatError` if more than zeros and white space follow, since points would be lost.
void require_binary_end(ByteReader& bytes);

}  // namespace cistern::io
