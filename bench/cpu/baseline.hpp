#pragma once

#include <functional>

#include "cistern/points/voxel_grid.hpp"
#include "support/workloads.hpp"

namespace cistern::bench {

/// Work that makes `pcl::VoxelGridCovariance` build the grid of `points` at leaf 1, or no function
/// in a build without PCL. Throws unless PCL finds the voxels of `expected`.
std::function<void()> pcl_baseline(const Points& points, const HostGrid& expected);

}  // namespace cistern::bench
