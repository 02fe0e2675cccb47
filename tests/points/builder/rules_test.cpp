// The rules of the grid, by hand and against the plain reference.

#include <cmath>
#include <limits>

#include "fixture.hpp"

namespace cistern::test {
namespace {

using GridRules = BuilderTest;
using testing::ElementsAre;
using testing::FloatNear;

TEST_P(GridRules, CubeHasItsKnownMoments) {
  const HostGrid grid = voxelize(cube());
  ASSERT_EQ(grid.voxels().size(), 1U);
  const Voxel& voxel = grid.voxels()[0];
  EXPECT_THAT(voxel.index, ElementsAre(0, 0, 0));
  EXPECT_EQ(voxel.count, 8U);
  EXPECT_THAT(voxel.mean, ElementsAre(0.5, 0.5, 0.5));
  const float variance = 1.0F / 14;  // Eight squares of 1/4, over seven.
  EXPECT_THAT(voxel.covariance, ElementsAre(variance, 0, 0, variance, 0, variance));
  const auto inverse = FloatNear(14, 1e-5F);
  EXPECT_THAT(voxel.inverse_covariance, ElementsAre(inverse, 0, 0, inverse, 0, inverse));
  EXPECT_THAT(grid.summary().min, ElementsAre(0.25, 0.25, 0.25));
  EXPECT_THAT(grid.summary().max, ElementsAre(0.75, 0.75, 0.75));
}

TEST_P(GridRules, ScenesMatchTheReferenceForAnyOptions) {
  const std::vector<VoxelGridOptions> settings = {{},
                                                  {.leaf = 0.3},
                                                  {.leaf = 7.0, .min_points = 100},
                                                  {.leaf = 0.05, .min_points = 1},
                                                  {.min_points = 3, .min_eigenvalue_ratio = 1e-4},
                                                  {.min_eigenvalue_ratio = 1.0}};
  unsigned seed = 0;
  for (const VoxelGridOptions& options : settings) {
    const Points<float> points = scene(30'000, ++seed);
    const HostGrid grid = voxelize(points, options);
    EXPECT_GT(grid.voxels().size(), 50U);
    EXPECT_TRUE(matches(grid, reference_grid(widen(points), options), options.leaf)) << seed;
  }
}

TEST_P(GridRules, HoldForEveryNumberOfPointsAroundABlock) {
  for (const std::size_t count : {1, 5, 6, 31, 32, 33, 511, 512, 513, 1023, 1024, 1025, 4097}) {
    EXPECT_TRUE(matches_reference(widen(scene(count, 1, 2.0)))) << count;
  }
}

TEST_P(GridRules, PointsOnAFaceBelongToTheVoxelAbove) {
  Points<double> points;
  for (const double face : {-3.0, -1.0, -0.0, 0.0, 1.0, 0.3, 0.6, 0.9}) {
    for (const double y : {0.01, 0.02}) {
      points.push_back({face, y, 0.0});
      points.push_back({std::nextafter(face, -10.0), y, 0.0});
    }
  }
  for (const double leaf : {1.0, 0.3, 0.1}) {
    EXPECT_TRUE(matches_reference(points, {.leaf = leaf, .min_points = 2})) << leaf;
  }
}

TEST_P(GridRules, UnusablePointsAreCountedAndLeaveNoTrace) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Points<float> points = cube();
  for (const float bad : {std::nanf(""), kInfinity, -kInfinity, 0x1p31F, -3e9F, 3e38F}) {
    points.insert(points.end(), {{bad, 9, 9}, {-9, bad, 9}, {9, -9, bad}});
  }
  const HostGrid grid = voxelize(points);
  EXPECT_EQ(grid.summary().skipped, 18U);
  EXPECT_TRUE(matches(grid, reference_grid(widen(points))));
  EXPECT_TRUE(matches_reference(widen({points.begin() + 8, points.end()})));
}

TEST_P(GridRules, NoPointsGiveAnEmptyGrid) {
  EXPECT_TRUE(identical(voxelize(Points<float>()), HostGrid()));
}

TEST_P(GridRules, CoincidentPointsAreOccupiedButNotKept) {
  const HostGrid grid = voxelize(Points<float>(100, {1.1F, 2.2F, 3.3F}));
  EXPECT_EQ(grid.summary().occupied, 1U);
  EXPECT_EQ(grid.summary().sparse, 0U);
  EXPECT_TRUE(grid.voxels().empty());
}

TEST_P(GridRules, BoundsHoldNoNegativeZero) {
  const HostGrid grid = voxelize(Points<float>{{-0.0F, 0.0F, -0.0F}, {-0.0F, 0.0F, 0.0F}});
  EXPECT_TRUE(identical(grid, HostGrid({.points = 2, .occupied = 1, .sparse = 1}, {})));
}

TEST_P(GridRules, OptionsOutOfRangeAreNamed) {
  const auto refuses = [&](const VoxelGridOptions& options, const char* text) {
    EXPECT_THAT([&] { VoxelGridBuilder(pool(), options); }, throws<InvalidArgument>(text));
  };
  for (const double leaf : {0.0, -1.0, 1e-7, 1e7, std::nan("")}) refuses({.leaf = leaf}, "leaf is");
  refuses({.min_points = 0}, "min_points is 0");
  refuses({.min_eigenvalue_ratio = 0}, "min_eigenvalue_ratio is 0");
  refuses({.threads = -1}, "threads is -1");
}

CISTERN_ON_EVERY_BACKEND(GridRules);

}  // namespace
}  // namespace cistern::test
