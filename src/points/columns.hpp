#pragma once

#include "cistern/points/voxel_columns.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail {

/// The addresses of a `VoxelColumns`, for either kind of device to fill.
struct ColumnWriter {
  explicit ColumnWriter(const VoxelColumns& to)
      : index(to.index.memory().data()),
        count(to.count.memory().data()),
        mean(to.mean.memory().data()),
        covariance(to.covariance.memory().data()),
        inverse(to.inverse.memory().data()) {}

  CISTERN_HOST_DEVICE void write(std::size_t row, const Voxel& voxel) const {
    count[row] = voxel.count;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      index[3 * row + axis] = voxel.index[axis];
      mean[3 * row + axis] = voxel.mean[axis];
    }
    const std::array<std::size_t, 9> terms = {0, 1, 2, 1, 3, 4, 2, 4, 5};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      covariance[9 * row + i] = voxel.covariance[terms[i]];
      inverse[9 * row + i] = voxel.inverse_covariance[terms[i]];
    }
  }

  std::int32_t* index;
  std::int64_t* count;
  double* mean;
  float* covariance;
  float* inverse;
};

/// Queued. Columns of the summary's size, for work on `stream` to fill.
VoxelColumns allocate_columns(const GridSummary& summary, Pool& pool, StreamRef stream);

/// The CUDA half of `to_columns`.
VoxelColumns columns_on_cuda(const GridStorage& grid, StreamRef stream);

}  // namespace cistern::detail
