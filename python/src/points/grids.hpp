#pragma once

#include "arrays/array.hpp"
#include "cistern/points/voxel_grid.hpp"
#include "cistern/points/voxel_map.hpp"

namespace cistern::python {

/// Python's `VoxelGrid`.
struct GridHandle : Guarded<VoxelGrid> {
  explicit GridHandle(VoxelGrid made = {}) : Guarded(std::move(made)) {}

  /// Throws `InvalidState` before the first build.
  Device device() const { return object->resident_count().location().device; }

  std::shared_ptr<History> history = history_under(turn);
};

}  // namespace cistern::python
