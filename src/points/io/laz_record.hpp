#pragma once

#include <string_view>

#include "points/io/las_header.hpp"

// The variable-length record in which LASzip says how the points are compressed.
namespace cistern::io {

/// Where it holds the number of points in a chunk.
inline constexpr std::size_t kLazChunkPointsOffset = 12;

/// Checks it against the point format, and returns the number of layers in a chunk, which is 0 for
/// formats 0 to 5.
std::size_t count_laz_layers(const LasHeader& header);

[[noreturn]] void throw_damaged_laz(std::string_view fault);

}  // namespace cistern::io
