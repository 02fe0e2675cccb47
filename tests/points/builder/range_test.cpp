#include <cmath>

#include "points/builder/fixture.hpp"

namespace cistern::test {
namespace {

using Ranges = BuilderTest;

CISTERN_ON_EVERY_BACKEND(Ranges);

TEST_P(Ranges, GiveTheGridOfThePointsWithinThem) {
  const Points<float> points = scene(70'000, 1);
  Points<float> within = points;
  const std::size_t dropped = std::erase_if(within, [](const auto& p) {
    const double range = std::hypot(double{p[0]}, double{p[1]}, double{p[2]});
    return range < 8 || range > 19;
  });
  const HostGrid grid = voxelize(points, {.min_range = 8, .max_range = 19});
  const HostGrid expected = voxelize(within);
  GridSummary summary = expected.summary();
  summary.points += dropped;
  summary.out_of_range = dropped;
  EXPECT_GT(dropped, 1000U);
  EXPECT_EQ(grid.summary(), summary);
  EXPECT_TRUE(std::ranges::equal(grid.voxels(), expected.voxels()));
}

TEST_P(Ranges, IncludeTheirEndsAndLeaveBadPointsToBeSkipped) {
  const Points<double> points = {{0, 0, 0},     {3, 4, 0},   {0, 6, 8},       {0, 0, 10.001},
                                 {1e200, 0, 0}, {NAN, 0, 0}, {0, INFINITY, 0}};
  const GridSummary summary = voxelize(points, {.min_range = 5, .max_range = 10}).summary();
  EXPECT_EQ(summary.occupied, 2U);
  EXPECT_EQ(summary.out_of_range, 3U);
  EXPECT_EQ(summary.skipped, 2U);
}

TEST(RangeOptions, MustBeInOrder) {
  EXPECT_THAT([] { validate({.min_range = -1}); }, throws<InvalidArgument>("min_range is -1"));
  EXPECT_THAT([] { validate({.min_range = 2, .max_range = 1}); },
              throws<InvalidArgument>("must exceed"));
  EXPECT_THAT([] { validate({.max_range = NAN}); }, throws<InvalidArgument>("max_range"));
}

}  // namespace
}  // namespace cistern::test
