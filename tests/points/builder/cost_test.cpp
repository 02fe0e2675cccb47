// What a warm pipeline transfers, allocates and waits for, read from the counters.

#include "cistern/core/counters.hpp"
#include "fixture.hpp"

namespace cistern::test {
namespace {

class Costs : public BuilderTest {
 protected:
  struct Cost {
    Counters build;
    Counters download;
    std::size_t kept_bytes = 0;
  };

  /// The cost of `points` to a builder and grid that have seen `warm_up` once.
  Cost warm_cost(const AnyView& warm_up, const AnyView& points) {
    VoxelGridBuilder builder(pool());
    VoxelGrid grid;
    builder.build(warm_up, grid, stream());
    grid.download(stream());

    const Counters start = counters();
    builder.build(points, grid, stream());
    const Counters built = counters();
    const HostGrid result = grid.download(stream());
    return {built - start, counters() - built, result.voxels().size_bytes()};
  }
};

TEST_P(Costs, PointsGoUpOnceAndOnlyKeptVoxelsComeDown) {
  constexpr std::size_t kHeaderBytes = 256;
  for (const std::size_t count : {20'000, 1'000'000}) {
    const auto points = staged(scene(count, 1, 50.0));
    const Cost cost = warm_cost(as_points(points.view()), as_points(points.view()));
    EXPECT_EQ(cost.build.bytes_uploaded, on_gpu() ? points.size_bytes() : 0);
    EXPECT_EQ(cost.build.bytes_downloaded, 0U);
    EXPECT_EQ(cost.build.driver_allocations, 0U);
    EXPECT_EQ(cost.build.host_waits, 0U);

    EXPECT_EQ(cost.download.driver_allocations, 0U);
    EXPECT_EQ(cost.download.uploads, 0U);
    EXPECT_GE(cost.download.bytes_downloaded, on_gpu() ? cost.kept_bytes : 0);
    EXPECT_LE(cost.download.bytes_downloaded, cost.kept_bytes + kHeaderBytes);
  }
}

TEST_P(Costs, ResidentPointsCostNothingEvenIfTheScanGrowsALittle) {
  const auto first = to_device(scene(20'000, 1));
  const auto second = to_device(scene(22'000, 2, 500.0));
  EXPECT_EQ(warm_cost(as_points(first.view()), as_points(second.view())).build, Counters{});
}

CISTERN_ON_EVERY_BACKEND(Costs);

}  // namespace
}  // namespace cistern::test
