#pragma once

#include "voxelize/run.hpp"
#include "voxelize/voxelizer.hpp"

namespace cistern::cli::voxelize {

/// How a frame came.
struct Arrival {
  std::uint64_t frame = 0;  ///< Unlike `sequence`, it has no gaps and never starts again.
  std::uint64_t sequence = 0;
  std::uint64_t dropped = 0;  ///< So far.
  double latency_ms = 0;      ///< From its publishing to its receipt.
  bool copied = false;
};

/// Says what was done, as JSON or in a few lines, and why the grid is empty if it is.
void report(const Request& request, Device device, const GridSummary& grid, const Cost& cost);

/// Says what was done with a frame, in one line.
void report_frame(const Request& request, Device device, const GridSummary& grid, const Cost& cost,
                  const Arrival& arrival);

void explain_if_empty(const GridSummary& grid, const VoxelGridOptions& options);

}  // namespace cistern::cli::voxelize
