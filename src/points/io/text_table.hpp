#pragma once

#include "cistern/points/io/read_points.hpp"
#include "points/io/line_reader.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

/// Reads the rows, one on each line, of a table whose coordinates are marked.
PointCloud read_text_points(LineReader& lines, const Table& table, Location location);

/// Passes the rows of a table that has no coordinates.
void skip_text_table(LineReader& lines, const Table& table);

/// Throws `FormatError` if another row follows, since points would be lost.
void require_text_end(LineReader& lines);

}  // namespace cistern::io
