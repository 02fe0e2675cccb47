#pragma once

#include "points/io/decoder.hpp"
#include "points/io/line_reader.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

/// Opens tables that have a row on each line and reach to the end of the file.
Body open_text_tables(LineReader& lines, const Tables& tables, FilePart part);

}  // namespace cistern::io
