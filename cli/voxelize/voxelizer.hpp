#pragma once

#include <span>

#include "cistern/core/counters.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "devices.hpp"

namespace cistern::cli::voxelize {

/// What one build took, from the loaded points to the sorted grid in host memory.
struct Cost {
  Counters counters;
  double build_ms = 0;
  bool streamed = false;  ///< The points came in chunks, so the time includes reading them.
  int ranks = 1;
};

struct Outcome {
  HostGrid grid;
  Cost cost;
};

/// Builds grids one after another in the same memory.
class Voxelizer {
 public:
  Voxelizer(Device device, const VoxelGridOptions& options);

  /// Blocking. Drop the last outcome first, for this one to reuse its memory.
  Outcome build(std::span<const AnyView> points);

  const Pool& pool() const { return pool_; }

 private:
  MainStream stream_;
  Pool pool_;
  VoxelGridBuilder builder_;
  VoxelGrid grid_;
};

}  // namespace cistern::cli::voxelize
