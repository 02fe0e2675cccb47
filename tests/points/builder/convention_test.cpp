#include <cmath>
#include <map>
#include <random>

#include "points/builder/fixture.hpp"

namespace cistern::test {
namespace {

using Conventions = BuilderTest;

CISTERN_ON_EVERY_BACKEND(Conventions);

std::map<std::array<int, 3>, Points<double>> by_float_index(const Points<double>& points,
                                                            float leaf) {
  std::map<std::array<int, 3>, Points<double>> voxels;
  const auto index = [&](double x) {
    return static_cast<int>(std::floor(static_cast<float>(x) * (1.0F / leaf)));
  };
  for (const auto& p : points) voxels[{index(p[0]), index(p[1]), index(p[2])}].push_back(p);
  return voxels;
}

/// The mean along `axis`, and the variance.
std::pair<double, double> moments_along(const Points<double>& points, std::size_t axis) {
  const auto count = static_cast<double>(points.size());
  double shift = 0;
  double scatter = 0;
  for (const auto& point : points) shift += (point[axis] - points[0][axis]) / count;
  for (const auto& point : points) scatter += std::pow(point[axis] - points[0][axis] - shift, 2);
  return {points[0][axis] + shift, scatter / (count - 1)};
}

TEST_P(Conventions, PclIndexesInFloat32AndStillSumsStraysExactly) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> along(0, 1.5);
  // At the last, a step of float32 is 64 leaves, and 30,000 squares of such offsets pass 2^64.
  for (const auto [north, span] : {std::array{0.0, 1.0}, {5.4e6, 1.0}, {-3e8, 40.0}}) {
    Points<double> points(100'000);
    for (auto& point : points)
      point = {0.1 * along(random), north + span * along(random), 0.1 * along(random)};
    const auto expected = by_float_index(points, 0.3F);
    const HostGrid grid = voxelize(
        points, {.leaf = 0.3, .min_eigenvalue_ratio = 1e-4, .convention = Convention::Pcl});
    ASSERT_EQ(grid.summary().occupied, expected.size());
    ASSERT_GT(grid.voxels().size(), 1U);
    for (const Voxel& voxel : grid.voxels()) {
      const Points<double>& own = expected.at(voxel.index);
      const auto [mean, variance] = moments_along(own, 1);
      EXPECT_EQ(voxel.count, own.size());
      EXPECT_NEAR(voxel.mean[1], mean, 1e-6);
      EXPECT_NEAR(voxel.covariance[3], variance, 1e-5 * variance);
    }
  }
}

TEST_P(Conventions, PclDiffersOnAFaceThatFloat32RoundsAcross) {
  Points<float> points = cube();
  for (auto& point : points) point = {0.7F, point[1] / 10, point[2] / 10};
  EXPECT_EQ(voxelize(points, {.leaf = 0.1}).summary().voxels, 1U);
  const HostGrid exact = voxelize(points, {.leaf = 0.1});
  const HostGrid pcl = voxelize(points, {.leaf = 0.1, .convention = Convention::Pcl});
  EXPECT_EQ(exact.voxels()[0].index[0], 6);
  EXPECT_EQ(pcl.voxels()[0].index[0], 7);
}

TEST_P(Conventions, LargeGridsFarOutAreSorted) {
  const Points<double> points = widen(scene(200'000, 2, 60), {4e5, 5.4e6, 0});
  const HostGrid grid =
      voxelize(points, {.leaf = 0.3, .min_points = 2, .convention = Convention::Autoware});
  EXPECT_TRUE(std::ranges::is_sorted(grid.voxels(), {}, &Voxel::index));
  EXPECT_EQ(grid.summary().occupied, by_float_index(points, 0.3F).size());
}

TEST_P(Conventions, AutowareAddsTheIdentityBeforeItDivides) {
  for (const double leaf : {1.0, 2.0}) {
    const HostGrid grid = voxelize(cube(), {.leaf = leaf, .convention = Convention::Autoware});
    ASSERT_EQ(grid.voxels().size(), 1U);
    EXPECT_THAT(grid.voxels()[0].covariance,
                testing::Pointwise(testing::FloatNear(1e-6F),
                                   {1.5F / 7, 0.0F, 0.0F, 1.5F / 7, 0.0F, 1.5F / 7}));
  }
  const HostGrid repeats =
      voxelize(Points<float>(6, {0.1F, 0.2F, 0.3F}), {.convention = Convention::Autoware});
  ASSERT_EQ(repeats.voxels().size(), 1U);
  EXPECT_FLOAT_EQ(repeats.voxels()[0].inverse_covariance[0], 5);
}

TEST_P(Conventions, IndexThatFloat32RoundsPast32BitsIsSkipped) {
  const Points<double> points = {
      {0x1p31 - 1, 0, 0}, {0x1p31 - 128, 0, 0}, {1e300, 0, 0}, {NAN, 0, 0}};
  EXPECT_EQ(voxelize(points, {.convention = Convention::Pcl}).summary().skipped, 3U);
}

}  // namespace
}  // namespace cistern::test
