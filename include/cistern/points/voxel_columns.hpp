#pragma once

#include <cstdint>

#include "cistern/memory/buffer.hpp"
#include "cistern/points/voxel_grid.hpp"

namespace cistern {

/// The N kept voxels of a grid as dense arrays, sorted by (ix, iy, iz), as array libraries want
/// them. Later builds leave them alone.
struct VoxelColumns {
  GridSummary summary;
  Buffer<std::byte> memory;         ///< What the others view.
  StridedView<std::int32_t> index;  ///< N x 3.
  StridedView<std::int64_t> count;  ///< N.
  StridedView<double> mean;         ///< N x 3.
  StridedView<float> covariance;    ///< N x 3 x 3, like the next.
  StridedView<float> inverse;
};

/// Blocking. Waits for the number of voxels, and queues the filling of the columns, which are in
/// the grid's pool. Only the summary comes to the host. Throws as `VoxelGrid::download` does.
VoxelColumns to_columns(const VoxelGrid& grid, StreamRef stream);

/// Blocking. The same, in host memory.
VoxelColumns to_columns(const HostGrid& grid);

}  // namespace cistern
