#pragma once

#include "cistern/core/counters.hpp"
#include "cistern/points/voxel_grid.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {

/// What one build took, from the loaded points to the sorted grid in host memory.
struct Cost {
  Counters counters;
  double build_ms = 0;
};

/// Says what was done, as JSON or in a few lines, and why the grid is empty if it is.
void report(const Request& request, Device device, const GridSummary& grid, const Cost& cost);

}  // namespace cistern::cli::voxelize
