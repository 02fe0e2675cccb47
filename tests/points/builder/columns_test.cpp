#include "cistern/core/counters.hpp"
#include "cistern/points/voxel_columns.hpp"
#include "fixture.hpp"

namespace cistern::test {
namespace {

class Columns : public BuilderTest {
 protected:
  VoxelGrid built(const Points<float>& points, const VoxelGridOptions& options = {}) {
    VoxelGrid grid;
    VoxelGridBuilder(pool(), options).build(as_points(points), grid, stream());
    return grid;
  }

  void expect_same_voxels(const VoxelColumns& columns, const HostGrid& grid) {
    std::vector<std::int32_t> index;
    std::vector<std::int64_t> count;
    std::vector<double> mean;
    std::vector<float> covariance;
    std::vector<float> inverse;
    for (const Voxel& voxel : grid.voxels()) {
      index.insert(index.end(), voxel.index.begin(), voxel.index.end());
      count.push_back(voxel.count);
      mean.insert(mean.end(), voxel.mean.begin(), voxel.mean.end());
      for (const int term : {0, 1, 2, 1, 3, 4, 2, 4, 5}) {
        covariance.push_back(voxel.covariance.at(term));
        inverse.push_back(voxel.inverse_covariance.at(term));
      }
    }
    EXPECT_EQ(columns.summary, grid.summary());
    EXPECT_EQ(columns.inverse.shape(), (Shape{count.size(), 3, 3}));
    EXPECT_TRUE(to_host(columns.index.flatten()) == index);
    EXPECT_TRUE(to_host(columns.count.flatten()) == count);
    EXPECT_TRUE(to_host(columns.mean.flatten()) == mean);
    EXPECT_TRUE(to_host(columns.covariance.flatten()) == covariance);
    EXPECT_TRUE(to_host(columns.inverse.flatten()) == inverse);
  }
};

/// Two points in each of that many voxels, in no order.
Points<float> pairs_in_voxels(int voxels) {
  Points<float> points;
  for (int i = 0; i < 2 * voxels; ++i) {
    const int cell = i / 2 * 7919 % voxels;
    const float inset = i % 2 == 0 ? 0.25F : 0.5F;
    const int row = cell / 100;
    points.push_back({static_cast<float>(cell % 100) + inset, static_cast<float>(-row) + inset, 0});
  }
  return points;
}

TEST_P(Columns, HoldWhatADownloadGives) {
  for (const Points<float>& points : {Points<float>(), scene(5000, 1), pairs_in_voxels(20'000),
                                      pairs_in_voxels(900), pairs_in_voxels(1000)}) {
    const VoxelGrid grid = built(points, {.min_points = 2});
    const HostGrid host = grid.download(stream());
    expect_same_voxels(to_columns(grid, stream()), host);
    expect_same_voxels(to_columns(host), host);
  }
}

TEST_P(Columns, StayOnTheDevice) {
  const Points<float> points = scene(5000, 2);
  const VoxelGrid grid = built(points);
  const Counters before = counters();
  const VoxelColumns columns = to_columns(grid, stream());
  EXPECT_LT((counters() - before).bytes_downloaded, 256U);
  EXPECT_EQ(columns.mean.location(), pool().location());
}

TEST_P(Columns, OfAFailedOrMissingBuildAreRefused) {
  const Points<float> points = scene(5000, 3);
  const VoxelGrid grid = built(points, {.max_voxels = 2});
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { to_columns(grid, stream()); }, throws<CapacityExceeded>("max_voxels"));
  }
  EXPECT_THAT([&] { to_columns(VoxelGrid(), stream()); }, throws<InvalidState>("not built"));
}

CISTERN_ON_EVERY_BACKEND(Columns);

}  // namespace
}  // namespace cistern::test
