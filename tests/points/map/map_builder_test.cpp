#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

using MapBuilder = MapTest;

CISTERN_ON_EVERY_BACKEND(MapBuilder);

TEST_P(MapBuilder, GivesTheBuildersGridHoweverThePointsCome) {
  Points<double> points = widen(scene(90'000, 1), {3e3, -5e3, 0});
  points[7][1] = NAN;
  for (const VoxelGridOptions& options :
       {VoxelGridOptions{},
        {.leaf = 0.3, .min_points = 1, .threads = 3, .convention = Convention::Pcl},
        {.leaf = 2, .convention = Convention::Autoware, .min_range = 5825, .max_range = 5840}}) {
    const Points<double> first(points.begin(), points.begin() + 40'000);
    const Points<double> second(points.begin() + 40'000, points.end() - 1);
    const Buffer<std::array<double, 3>> resident = to_device(second);
    VoxelMapBuilder builder(device(), options);
    builder.add(as_points(resident.view()), stream());
    builder.add(map_of(first, options));
    builder.add(as_points(Points<double>{points.back()}), stream());
    builder.add(as_points(Points<float>()), stream());
    const VoxelMap map = builder.finish();
    const HostGrid expected = voxelize(points, options);
    ASSERT_GT(expected.summary().voxels, 50U);
    EXPECT_TRUE(identical(map.grid(), expected));
    EXPECT_TRUE(identical(map.upload(pool(), stream()).download(stream()), expected));
    EXPECT_EQ(builder.finish().summary(), GridSummary());
  }
}

TEST_P(MapBuilder, HugeMapOutgrowsItsTablesAndLosesNothing) {
  VoxelMapBuilder builder(device(), {.min_points = 2});
  Points<float> all;
  // Small calls start with a small table, and the voxels of the second round are in earlier ones.
  for (const float within : {0.25F, 0.75F}) {
    for (std::size_t first = 0; first < 400'000; first += 40'000) {
      const Points<float> part = lattice(first, 40'000, within);
      builder.add(as_points(part), stream());
      all.insert(all.end(), part.begin(), part.end());
    }
  }
  const VoxelMap map = builder.finish();
  EXPECT_EQ(map.summary().voxels, 400'000U);
  EXPECT_TRUE(identical(map.grid(), voxelize(all, {.min_points = 2})));
}

TEST_P(MapBuilder, SumsOutgrow64BitsUntilAVoxelHasTooManyPoints) {
  VoxelMap map = map_of(Points<float>{{0, 0, 0}, {0.875F, 0.875F, 0}});
  const auto doubled = [&] {
    VoxelMapBuilder builder(device());
    builder.add(map);
    builder.add(map);
    return builder.finish();
  };
  for (int i = 0; i < 30; ++i) map = doubled();
  const TempFolder folder;
  map.write(folder / "big.cgrid");
  const HostGrid grid = VoxelMap::read(folder / "big.cgrid").grid();
  ASSERT_EQ(grid.voxels().size(), 1U);
  EXPECT_EQ(grid.voxels()[0].count, 1U << 31);
  EXPECT_EQ(grid.voxels()[0].mean[0], 0.4375);
  EXPECT_NEAR(grid.voxels()[0].covariance[1], 0.99 * 0.4375 * 0.4375, 1e-6);
  EXPECT_THAT(doubled, throws<CapacityExceeded>("has 4294967296 points"));
}

TEST_P(MapBuilder, ReadsFilesFoldersAndMapsAndTellsItsProgress) {
  const TempFolder folder;
  Points<double> all;
  const auto part = [&](unsigned seed) {
    const Points<double> points = widen(scene(40'000, seed));
    all.insert(all.end(), points.begin(), points.end());
    return points;
  };
  folder.write("tiles/a.pcd", encode(part(1), Encoding::PcdCompressed));
  folder.write("tiles/deep/b.ply", encode(part(2), Encoding::PlyBig, xyz_fields(DType::Float64)));
  folder.write("c.bin", encode_raw(part(3), 4));
  map_of(part(4)).write(folder / "d.cgrid");

  std::vector<MapProgress> reports;
  VoxelMapBuilder builder(device(), {.threads = 2});
  builder.add_files(std::array{folder / "tiles", folder / "c.bin", folder / "d.cgrid"},
                    [&](const MapProgress& progress) { reports.push_back(progress); });
  EXPECT_TRUE(identical(builder.finish().grid(), voxelize(all)));
  ASSERT_FALSE(reports.empty());
  EXPECT_TRUE(std::ranges::is_sorted(reports, {}, &MapProgress::fraction));
  EXPECT_EQ(reports.back().fraction, 1);
  EXPECT_EQ(reports.back().points, 120'000U);
}

TEST_P(MapBuilder, HugeFileIsReadInParts) {
  const Points<float> points = lattice(0, 1000);
  const std::string records = encode_raw(widen(points), 4);
  std::string file;
  for (int i = 0; i < 2200; ++i) file += records;
  const TempFolder folder;
  VoxelMapBuilder builder(device(), {.threads = 2});
  builder.add_files(
      std::array{folder.write("a.pcd", "FIELDS x y z i\nPOINTS 2200000\nDATA binary\n" + file)});
  const GridSummary summary = builder.finish().summary();
  EXPECT_EQ(summary.points, 2'200'000U);
  EXPECT_EQ(summary.occupied, 1000U);
}

TEST_P(MapBuilder, HugeTextCountsTowardsProgressAsItIsRead) {
  constexpr std::size_t kRows = 540'000;
  const std::string row = "1.5,2.5,3.5," + std::string(51, 'a') + '\n';
  std::string text;
  for (std::size_t i = 0; i < kRows; ++i) text += row;
  const TempFolder folder;
  VoxelMapBuilder builder(device(), {.threads = 2});
  builder.add_files(std::array{folder.write("a.csv", text)}, [&](const MapProgress& now) {
    EXPECT_NEAR(now.fraction, static_cast<double>(now.points) / kRows, 0.01);
  });
  EXPECT_EQ(builder.finish().summary().points, kRows);
}

TEST_P(MapBuilder, KeepsTheVoxelsThatABuildKeepsHoweverLittleTheySpread) {
  Points<double> points;
  for (int voxel = 0; voxel < 100; ++voxel) {
    for (int i = 0; i < 6; ++i) points.push_back({voxel + 0.5, 0.5 + i % 2 * voxel * 1e-6, 0.5});
  }
  const VoxelMap map = map_of(points);
  EXPECT_GT(map.summary().voxels, 50U);
  EXPECT_LT(map.summary().voxels, 90U);
  EXPECT_TRUE(identical(map.grid(), voxelize(points)));
}

TEST_P(MapBuilder, HalfReadFileNeverBecomesAMap) {
  const TempFolder folder;
  VoxelMapBuilder builder(device());
  EXPECT_THAT([&] { builder.add_files(std::array{folder / "gone.pcd"}); },
              throws<IoError>("gone.pcd: cannot read"));
  EXPECT_THAT([&] { builder.add(map_of(cube(), {.leaf = 2})); },
              throws<InvalidArgument>("has leaf 2"));
  builder.add(as_points(cube()), stream());  // Those two added nothing.

  const auto bad =
      folder.write("bad.pcd", encode(widen(scene(70'000, 1)), Encoding::PcdAscii) + "1 2 3\n");
  EXPECT_THAT([&] { builder.add_files(std::array{bad}); }, throws<FormatError>("bad.pcd"));
  EXPECT_THAT([&] { builder.finish(); }, throws<InvalidState>("an earlier call failed"));
}

TEST_P(MapBuilder, MaxVoxelsIsALimit) {
  EXPECT_EQ(map_of(lattice(0, 100), {.max_voxels = 100}).summary().occupied, 100U);
  EXPECT_THAT([&] { map_of(lattice(0, 101), {.max_voxels = 100}); },
              throws<CapacityExceeded>("max_voxels = 100"));
}

}  // namespace
}  // namespace cistern::test
