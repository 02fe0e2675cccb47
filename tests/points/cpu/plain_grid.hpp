#pragma once

#include "cistern/points/voxel_grid.hpp"
#include "cistern/points/voxel_grid_options.hpp"
#include "support/clouds.hpp"

namespace cistern::test {

/// The bytes that every engine must give: the shared accumulator, fed point by point into a map,
/// with `repeats` copies of the cloud.
HostGrid plain_grid(const Points<double>& points, const VoxelGridOptions& options = {},
                    std::size_t repeats = 1);

}  // namespace cistern::test
