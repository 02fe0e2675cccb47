// Clouds that are far away, very wide, very sparse or very crowded.

#include <random>

#include "fixture.hpp"
#include "support/sanitized.hpp"

namespace cistern::test {
namespace {

using Extremes = BuilderTest;
using HugeClouds = BuilderTest;

/// Two points in each of `count` voxels, whose indices are random and lie within `reach` of zero.
Points<double> scattered_pairs(std::size_t count, std::int64_t reach) {
  std::mt19937_64 random(count);
  std::uniform_int_distribution<std::int64_t> index(-reach, reach - 1);
  const auto next = [&] { return static_cast<double>(index(random)); };
  Points<double> points;
  for (std::size_t i = 0; i < count; ++i) {
    // Some share x, or x and y, with the one before, so that each axis has to decide the order.
    std::array<double, 3> point = {next(), next(), next()};
    for (std::size_t axis = 0; axis < i % 3; ++axis) point[axis] = points.back()[axis];
    points.push_back({point[0] + 0.25, point[1], point[2] + 0.5});
    points.push_back(point);
  }
  return points;
}

TEST_P(Extremes, UtmTileWithNoReturnPointsAtTheOrigin) {
  Points<double> points = widen(scene(20'000, 1), {691'000.37, 5'334'000.81, 520.0});
  points.insert(points.begin() + 5000, 700, {0.0, 0.0, 0.0});
  for (const double leaf : {1.0, 0.1}) EXPECT_TRUE(matches_reference(points, {.leaf = leaf}));
}

TEST_P(Extremes, CornersOfThe32BitRange) {
  Points<double> points;
  for (const auto& [x, y, z] : cube()) {
    const auto end = [](float side) { return side < 0.5F ? -0x1p31 : 0x1p31 - 1; };
    const Points<double> corner = widen(cube(), {end(x), end(y), end(z)});
    points.insert(points.end(), corner.begin(), corner.end());
  }
  EXPECT_EQ(voxelize(points).summary().voxels, 8U);
  EXPECT_TRUE(matches_reference(points));
}

TEST_P(Extremes, SmallestAndLargestLeaf) {
  for (const double leaf : {1e-6, 1e6}) {
    Points<double> points = widen(scene(5000, 2));
    for (auto& point : points) point = {point[0] * leaf, point[1] * leaf, point[2] * leaf};
    EXPECT_TRUE(matches_reference(points, {.leaf = leaf})) << leaf;
  }
}

TEST_P(Extremes, GridsOfAnySizeAndSpanAreSorted) {
  for (const std::size_t voxels : {1, 17, 2049, 16'384, 16'385}) {
    for (const std::int64_t reach : {std::int64_t{1} << 20, std::int64_t{1} << 31}) {
      EXPECT_TRUE(matches_reference(scattered_pairs(voxels, reach), {.min_points = 2}))
          << voxels << " within " << reach;
    }
  }
}

TEST_P(Extremes, EveryPointAloneInALatticeOfPowersOfTwo) {
  Points<double> points;
  for (int i = 0; i < 1 << 15; ++i) {
    points.push_back({(i & 31) * 0x1p26, (i >> 5 & 31) * 0x1p16, (i >> 10) * 0x1p21});
  }
  EXPECT_EQ(voxelize(points).summary().occupied, points.size());
  EXPECT_TRUE(matches_reference(points));
}

TEST_P(HugeClouds, HundredMillionPointsInOneVoxelsCorner) {
  // Offsets from the centre are largest in a corner: every sum of products wraps, up or down.
  // That begins at 2^25 points, so 40 million take a sanitizer down the same paths.
  constexpr std::size_t kRepeats = kSanitized ? 400 : 100;
  Points<float> part(kSanitized ? 100'000 : 1'000'000);
  std::mt19937 random(1);
  std::uniform_real_distribution<float> near(0.001F, 0.01F);
  for (auto& point : part) point = {near(random), 1.0F - near(random), near(random)};
  const auto resident = to_device(part);
  const std::vector<AnyView> clouds(kRepeats, as_points(resident.view()));

  ReferenceGrid expected = reference_grid(widen(part));
  expected.summary.points *= kRepeats;
  ReferenceVoxel& voxel = expected.voxels.at(0);
  const double count = voxel.count;
  for (double& term : voxel.covariance) term *= (count - 1) * kRepeats / (count * kRepeats - 1);
  voxel.count *= kRepeats;

  VoxelGridBuilder builder(pool(), {.max_voxels = 1000});
  VoxelGrid grid;
  for (int build = 0; build < 2; ++build) {
    builder.build(clouds, grid, stream());
    EXPECT_TRUE(matches(grid.download(stream()), expected));
  }
}

CISTERN_ON_EVERY_BACKEND(Extremes);
CISTERN_ON_EVERY_BACKEND(HugeClouds);

}  // namespace
}  // namespace cistern::test
