// The same bytes, however the points arrive and whoever adds them up.

#include <rapidcheck.h>

#include <random>

#include "fixture.hpp"

namespace cistern::test {
namespace {

using Sameness = BuilderTest;

TEST_P(Sameness, AnyOrderAndThreadCount) {
  Points<float> points = scene(200'000, 3, 40.0);
  const HostGrid first = voxelize(points, {.threads = 1});
  std::mt19937 random(1);
  for (const int threads : {0, 1, 2, 7}) {
    EXPECT_TRUE(identical(voxelize(points, {.threads = threads}), first)) << threads;
    std::shuffle(points.begin(), points.end(), random);
  }
}

TEST_P(Sameness, AsTheCpuOnItsInlineStream) {
  const Points<double> points = widen(scene(100'000, 4), {1e5, -3e6, 0.1});
  const VoxelGridOptions options = {.leaf = 0.7, .min_points = 2, .threads = 1};
  VoxelGrid grid;
  VoxelGridBuilder(Pool(Device::cpu()), options).build(as_points(points), grid, inline_stream());
  EXPECT_TRUE(identical(voxelize(points, options), grid.download(inline_stream())));
}

TEST_P(Sameness, AnySplitIntoCloudsOfEitherWidthOnOneBuilder) {
  VoxelGridBuilder builder(pool());
  VoxelGrid grid;
  EXPECT_TRUE(rc::check([&] {
    const auto count = *rc::gen::inRange<std::size_t>(0, 5000);
    const auto cut = *rc::gen::inRange<std::size_t>(0, count + 1);
    const Points<float> points = scene(count, *rc::gen::arbitrary<unsigned>(), 4.0);
    const auto head = staged(Points<float>(points.data(), points.data() + cut));
    const Points<double> tail = widen({points.data() + cut, points.data() + count});

    builder.build(std::array{as_points(tail), as_points(head.view())}, grid, stream());
    const HostGrid joined = grid.download(stream());
    RC_ASSERT(static_cast<bool>(identical(joined, voxelize(points))));
    RC_ASSERT(static_cast<bool>(matches(joined, reference_grid(widen(points)))));
  }));
}

TEST_P(Sameness, ResidentVoxelsAreTheDownloadedOnes) {
  const Points<float> points = scene(10'000, 5);
  VoxelGrid grid;
  VoxelGridBuilder(pool()).build(as_points(points), grid, stream());
  const std::uint32_t count = to_host(grid.resident_count()).at(0);
  std::vector<Voxel> resident = to_host(grid.resident_voxels().slice(0, count));
  std::ranges::sort(resident, {}, &Voxel::index);
  const HostGrid downloaded = grid.download(stream());
  EXPECT_TRUE(std::ranges::equal(resident, downloaded.voxels()));
  EXPECT_TRUE(identical(grid.download(stream()), downloaded));
}

CISTERN_ON_EVERY_BACKEND(Sameness);

}  // namespace
}  // namespace cistern::test
