#pragma once

#include <vector>

#include "cistern/points/voxel_map.hpp"
#include "points/io/write/voxel_feed.hpp"
#include "points/map/run.hpp"

namespace cistern::detail {

struct MapState {
  /// Counts the run's voxels by the options.
  static VoxelMap make(const VoxelGridOptions& options, Run run);
  static const MapState& of(const VoxelMap& map) { return *map.state_; }

  VoxelGridOptions options;
  Run run;  ///< Its summary is complete.
  io::GridExtent extent;

  /// With the cells cut into even shares, one for each worker: the kept voxels before each.
  std::vector<std::size_t> kept_before;
};

}  // namespace cistern::detail
