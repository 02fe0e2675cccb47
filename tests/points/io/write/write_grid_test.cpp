#include "cistern/points/io/write_grid.hpp"

#include <cmath>

#include "points/io/files.hpp"
#include "points/io/write/grids.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

constexpr std::array kGridFormats = {GridFormat::Csv, GridFormat::Pcd, GridFormat::Ply,
                                     GridFormat::Png};

TEST(WriteGrid, FormatIsKnownByTheExtensionInEitherCase) {
  EXPECT_EQ(grid_format_of("map.csv"), GridFormat::Csv);
  EXPECT_EQ(grid_format_of("map.PCD"), GridFormat::Pcd);
  EXPECT_EQ(grid_format_of("map.pcd.Ply"), GridFormat::Ply);
  EXPECT_EQ(grid_format_of("a.csv/map.png"), GridFormat::Png);
  for (const char* other : {"map.txt", "png", "a.png/map", ""}) EXPECT_FALSE(grid_format_of(other));
}

TEST(WriteGrid, FileFollowsItsNameAndIsOtherwiseCsv) {
  const TempFolder folder;
  for (const auto& [name, start] : {std::pair{"a.csv", "ix,iy"},
                                    {"a.PCD", "# .PCD"},
                                    {"a.ply", "ply\n"},
                                    {"a.png", "\x89PNG"},
                                    {"a.grid", "ix,iy"}}) {
    write_grid(sloping_grid(2), 1.0, folder / name);
    EXPECT_THAT(content_of(folder / name), testing::StartsWith(start));
  }
}

TEST(WriteGrid, RefusedGridLeavesTheOldFile) {
  const TempFolder folder;
  const auto path = folder.write("map.png", "old");
  for (const double leaf : {0.0, -1.0, std::nan(""), 0.5}) {
    EXPECT_THAT([&] { write_grid(sloping_grid(9), leaf, path); }, throws<InvalidArgument>("leaf"));
  }
  EXPECT_EQ(content_of(path), "old");
  EXPECT_THAT(folder.names(), testing::ElementsAre("map.png"));
}

TEST(VoxelFeed, ExtentsOfPartsMergeToThatOfTheWhole) {
  const std::vector<Voxel> voxels = sloping_grid(5, {-7, 2, -1});
  io::GridExtent extent = io::feed_of(std::span(voxels).first(11), 1.0).extent;
  extent.include(io::GridExtent{});
  extent.include(io::feed_of(std::span(voxels).subspan(11), 1.0).extent);
  EXPECT_EQ(extent.voxels, 25U);
  EXPECT_EQ(extent.low, (VoxelIndex{-7, 2, -4}));
  EXPECT_EQ(extent.high, (VoxelIndex{-3, 6, -1}));
}

TEST(VoxelFeed, IsReadOnceToItsEndAndBatchesDoNotShow) {
  // Rows of the larger grid fill more than one of the writer's own batches.
  for (const auto& voxels : {sloping_grid(0), sloping_grid(3), sloping_grid(100, kUtmIndex)}) {
    for (const GridFormat format : kGridFormats) {
      io::VoxelFeed feed = io::feed_of(voxels, 1.0);
      const std::string whole = file_of(feed, format);
      std::span<const Voxel> rest = voxels;
      std::vector<Voxel> batch;  // Each call ends the life of the last one.
      int ends = 0;
      feed.next = [&] {
        const std::size_t size = std::min(batch.size() + 1, rest.size());
        batch = {rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(size)};
        rest = rest.subspan(size);
        ends += batch.empty() ? 1 : 0;
        return std::span<const Voxel>(batch);
      };
      EXPECT_TRUE(file_of(feed, format) == whole);
      EXPECT_EQ(ends, 1);
    }
  }
}

TEST(VoxelFeed, VoxelsMustMatchTheExtent) {
  const std::vector<Voxel> voxels = sloping_grid(2);
  for (const GridFormat format : kGridFormats) {
    const auto with = [&](std::uint64_t count, std::int32_t high_x) {
      return [=, &voxels] {
        io::VoxelFeed feed = io::feed_of(voxels, 1.0);
        feed.extent.voxels = count;
        feed.extent.high[0] = high_x;
        file_of(feed, format);
      };
    };
    EXPECT_THAT(with(5, 1), throws<InvalidArgument>("ends after 4 of its 5"));
    EXPECT_THAT(with(3, 1), throws<InvalidArgument>("voxel 4 is not among the 3"));
    EXPECT_THAT(with(4, 0), throws<InvalidArgument>("voxel 3 is not among"));
  }
}

}  // namespace
}  // namespace cistern::test
