#pragma once

#include <cstdint>

#include "cistern/core/stream.hpp"
#include "points/cuda/voxel_table.hpp"
#include "points/grid_rules.hpp"
#include "points/point_source.hpp"

namespace cistern::detail::cuda {

/// Consecutive points of a cloud, at an address that the GPU can read.
struct Batch {
  PointSource source;
  std::size_t first = 0;                 ///< The place of its first point in the cloud.
  const std::uint32_t* count = nullptr;  ///< If not null, the cloud ends after `*count` points.
};

/// Recordable. Adds the points to the sums of their voxels.
void accumulate(const Batch& batch, const GridRules& rules, const VoxelTable& table,
                StreamRef stream);

}  // namespace cistern::detail::cuda
