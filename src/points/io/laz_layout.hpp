#pragma once

#include <cstdint>
#include <vector>

#include "points/io/decoder.hpp"
#include "points/io/las_header.hpp"

// LASzip trusts the sizes in a file, and may overrun its buffers if they are false. So they are
// checked here, and it is shown only what has passed.
namespace cistern::io {

/// Whole chunks of compressed points that are expanded in one go.
struct LazRun {
  std::uint64_t position = 0;
  std::uint64_t end_position = 0;
  std::uint64_t points = 0;
  std::uint32_t chunk_points = 0;
  bool tabled = false;  ///< Whether the chunks need their table, which is at `end_position`.
  Share wanted;         ///< The points of the run that belong to the part.
};

/// Checks the structure of the data that starts at a seekable reader, and returns the runs of
/// `part`, none of them empty.
std::vector<LazRun> find_laz_runs(ByteReader& bytes, const LasHeader& header, FilePart part);

/// Throws `FormatError` if LASzip could not safely start on the chunk at `position`.
void require_laz_chunk(const ByteReader& file, const LasHeader& header, std::uint64_t position);

}  // namespace cistern::io
