#pragma once

#include <span>
#include <vector>

#include "cistern/points/voxel_map.hpp"
#include "points/align/level.hpp"

namespace cistern::detail::align {

struct HostLevel {
  std::vector<IndexSlot> slots;
  std::vector<Neighbourhood> neighbourhoods;
  std::vector<Gaussian> gaussians;
  std::vector<Gaussian> unblurred;  ///< Empty if they are the same.
  Level level;                      ///< Without its addresses.
};

/// The finest first. None if the map keeps no voxel.
std::vector<HostLevel> build_levels(const VoxelMap& map, double coarsest_leaf);
std::vector<HostLevel> build_levels(std::span<const Voxel> kept, const VoxelGridOptions& options,
                                    double coarsest_leaf);

}  // namespace cistern::detail::align
