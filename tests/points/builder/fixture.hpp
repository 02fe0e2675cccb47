#pragma once

#include <algorithm>

#include "cistern/points/voxel_grid_builder.hpp"
#include "support/backends.hpp"
#include "support/clouds.hpp"
#include "support/reference_grid.hpp"

namespace cistern::test {

class BuilderTest : public EveryBackend {
 protected:
  /// The grid of a new builder.
  HostGrid voxelize(const AnyView& points, const VoxelGridOptions& options = {}) {
    VoxelGrid grid;
    VoxelGridBuilder(pool(), options).build(points, grid, stream());
    return grid.download(stream());
  }

  template <class Real>
  HostGrid voxelize(const Points<Real>& points, const VoxelGridOptions& options = {}) {
    return voxelize(as_points(points), options);
  }

  testing::AssertionResult matches_reference(const Points<double>& points,
                                             const VoxelGridOptions& options = {}) {
    return matches(voxelize(points, options), reference_grid(points, options), options.leaf);
  }

  /// A copy of `values` in the host memory that the device reads fastest.
  template <class T>
  Buffer<T> staged(const std::vector<T>& values) {
    Buffer<T> buffer = pool().staging().allocate<T>(values.size());
    std::ranges::copy(values, buffer.data());
    return buffer;
  }
};

}  // namespace cistern::test
