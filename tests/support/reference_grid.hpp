#pragma once

#include <gtest/gtest.h>

#include <array>
#include <span>
#include <vector>

#include "cistern/points/voxel_grid.hpp"
#include "cistern/points/voxel_grid_options.hpp"
#include "support/clouds.hpp"

namespace cistern::test {

struct ReferenceVoxel {
  std::array<std::int32_t, 3> index{};
  std::uint32_t count = 0;
  std::array<double, 3> mean{};
  std::array<double, 6> covariance{};
  bool optional = false;  ///< So near the threshold of spread that it may be kept or not.
};

struct ReferenceGrid {
  GridSummary summary;
  std::vector<ReferenceVoxel> voxels;  ///< Sorted, with the optional ones.
};

/// The grid's rules computed plainly: a map, two passes in float64 and Eigen's eigenvectors.
ReferenceGrid reference_grid(const Points<double>& points, const VoxelGridOptions& options = {});

/// Whether `voxels` are the expected ones, within the documented tolerances.
testing::AssertionResult matches(std::span<const Voxel> voxels,
                                 std::span<const ReferenceVoxel> expected, double leaf);

/// As above, and the summaries agree.
testing::AssertionResult matches(const HostGrid& grid, const ReferenceGrid& expected,
                                 double leaf = 1.0);

/// Whether two grids have the same bytes.
testing::AssertionResult identical(const HostGrid& a, const HostGrid& b);

}  // namespace cistern::test
