#pragma once

#include "points/io/text_layout.hpp"

// What may be passed over above rows that have no header. `columns` is the number of their fields.
namespace cistern::io {

/// Throws `FormatError` if the line may be a damaged row, or a header with other names.
void require_title(const NumberedLine& line, char separator, std::size_t columns);

/// Throws `FormatError` if a comment has a name for each column, since those are not x, y and z.
void require_remark(const NumberedLine& comment, char separator, std::size_t columns);

}  // namespace cistern::io
