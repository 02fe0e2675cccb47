#pragma once

#include "bandwidth/report.hpp"

namespace cistern::cli::bandwidth {

/// For an HTML page's text or a quoted attribute.
std::string escaped(std::string_view text);

/// A test's links, which are not none, as a matrix or else as tiles, with their scale.
std::string heat_map(const Outcome& outcome);

}  // namespace cistern::cli::bandwidth
