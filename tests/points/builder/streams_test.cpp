// Builders, grids and points on more than one stream.

#include "fixture.hpp"
#include "support/gate.hpp"

namespace cistern::test {
namespace {

using GatedBuilds = BuilderTest;
using BuildStreams = BuilderTest;

TEST_P(GatedBuilds, TwoBuildersDoNotWaitForEachOther) {
  const auto points = staged(scene(20'000, 1));
  const AnyView view = as_points(points.view());
  const HostGrid expected = voxelize(view);
  const Stream other(device());
  VoxelGridBuilder held(pool());
  VoxelGridBuilder free(pool());
  VoxelGrid held_grid;
  VoxelGrid free_grid;
  held.build(view, held_grid, stream());
  free.build(view, free_grid, other);
  free_grid.download(other);

  Gate gate(stream());
  held.build(view, held_grid, stream());
  free.build(view, free_grid, other);
  EXPECT_TRUE(identical(free_grid.download(other), expected));
  EXPECT_FALSE(stream().done());
  gate.open();
  EXPECT_TRUE(identical(held_grid.download(stream()), expected));
}

TEST_P(GatedBuilds, OneBuilderOrdersItsBuildsAcrossStreams) {
  const auto first = to_device(scene(20'000, 2));
  const auto second = to_device(scene(20'000, 3));
  const Stream other(device());
  VoxelGridBuilder builder(pool());
  VoxelGrid grid;
  builder.build(as_points(first.view()), grid, stream());
  grid.download(stream());

  Gate gate(stream());
  builder.build(as_points(first.view()), grid, stream());
  builder.build(as_points(second.view()), grid, other);
  EXPECT_FALSE(other.done());
  gate.open();
  EXPECT_TRUE(identical(grid.download(stream()), voxelize(as_points(second.view()))));
}

TEST_P(GatedBuilds, BuilderAndPointsMayGoWhileTheBuildIsQueued) {
  const Points<float> points = scene(20'000, 4);
  const Stream other(device());
  auto input = to_device(points);
  std::optional<VoxelGridBuilder> builder(pool());
  VoxelGrid grid;
  builder->build(as_points(input.view()), grid, stream());
  const HostGrid expected = grid.download(stream());
  Buffer<std::byte> spare = pool().allocate<std::byte>(1, other);
  fill(spare.view(), std::byte{0}, other);  // Loads the kernel that fills.

  Gate gate(stream());
  builder->build(as_points(input.view()), grid, stream());
  builder.reset();
  input = {};
  input = pool().allocate<std::array<float, 3>>(points.size(), other);
  fill(input.view().bytes(), std::byte{0xFF}, other);
  gate.open();
  EXPECT_TRUE(identical(grid.download(stream()), expected));
}

TEST_P(BuildStreams, MustBelongToTheBuildersDevice) {
  const auto points = to_device(cube());
  VoxelGrid grid;
  const auto build_inline = [&](const Pool& memory) {
    VoxelGridBuilder(memory).build(as_points(points.view()), grid, inline_stream());
  };
  if (!on_gpu()) {
    build_inline(pool());
    EXPECT_EQ(grid.download(stream()).summary().voxels, 1U);
    return;
  }
  EXPECT_THAT([&] { build_inline(pool()); }, throws<InvalidArgument>("stream belongs to cpu"));
  EXPECT_THAT([&] { build_inline(Pool(Device::cpu())); }, throws<InvalidArgument>("cannot reach"));
}

CISTERN_ON_EVERY_BACKEND(GatedBuilds);
CISTERN_ON_EVERY_BACKEND(BuildStreams);

}  // namespace
}  // namespace cistern::test
