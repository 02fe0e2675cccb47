#include <random>

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1
#include <xxhash.h>

#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

constexpr const char* kVersion1 = "tests/points/map/street.v1.cgrid";

using StoredMaps = MapTest;

CISTERN_ON_EVERY_BACKEND(StoredMaps);

TEST_P(StoredMaps, GrowAsIfBuiltAtOnce) {
  const VoxelGridOptions options = {.leaf = 0.7, .convention = Convention::Pcl, .min_range = 1};
  const Points<double> all = widen(scene(30'000, 1), {0, 5e6, 0});
  Points<double> early;
  Points<double> late;
  for (std::size_t i = 0; i < all.size(); ++i) (i % 3 == 0 ? early : late).push_back(all[i]);
  const TempFolder folder;
  map_of(all, options).write(folder / "whole.cgrid");
  map_of(early, options).write(folder / "grown.cgrid");

  VoxelMapBuilder builder(device(), options);
  builder.add_files(std::array{folder / "grown.cgrid"});
  builder.add(as_points(late), stream());
  builder.finish().write(folder / "grown.cgrid");
  EXPECT_TRUE(content_of(folder / "grown.cgrid") == content_of(folder / "whole.cgrid"));
  const VoxelMap read = VoxelMap::read(folder / "grown.cgrid");
  EXPECT_EQ(read.options().leaf, 0.7);
  EXPECT_EQ(read.options().convention, Convention::Pcl);
  EXPECT_TRUE(identical(read.grid(), voxelize(all, options)));
}

TEST_P(StoredMaps, MayBeEmpty) {
  const TempFolder folder;
  map_of(Points<float>{{NAN, 0, 0}}).write(folder / "a.CGRID");
  EXPECT_EQ(VoxelMap::read(folder / "a.CGRID").summary(), (GridSummary{.points = 1, .skipped = 1}));
}

TEST(Cgrid, Version1OpensAndIsWhatIsWrittenToday) {
  VoxelMapBuilder builder(Device::cpu(), {.leaf = 16});
  builder.add_files(std::array<std::filesystem::path, 1>{"examples/data/street.pcd"});
  const VoxelMap built = builder.finish();
  EXPECT_TRUE(identical(VoxelMap::read(kVersion1).grid(), built.grid()));
  const TempFolder folder;
  built.write(folder / "now.cgrid");
  EXPECT_TRUE(content_of(folder / "now.cgrid") == content_of(kVersion1));
}

std::string sealed(std::string file) {
  file.replace(104, 8, bytes_of(XXH3_64bits(file.data(), 104)));
  return file.replace(file.size() - 8, 8, bytes_of(XXH3_64bits(file.data(), file.size() - 8)));
}

TEST(Cgrid, FileMadeFromTheManualOpens) {
  // The points (0.5, -1.5, 3) and (1.5, -1.5, 2.5) at leaf 2: offsets of a quarter leaf are 2^18.
  std::string file =
      "\x89"
      "CGRID\r\n" +
      bytes_of(1U) + bytes_of(0U) + bytes_of(2.0);
  for (const std::uint64_t count : {2, 0, 0, 1}) file += bytes_of(count);
  for (const double bound : {0.5, -1.5, 2.5, 1.5, -1.5, 3.0, 0.0}) file += bytes_of(bound);
  for (const std::int32_t word : {0, -1, 1, 2}) file += bytes_of(word);
  for (const std::int64_t sum : {0, -2, -1}) file += bytes_of(sum * (1 << 18));
  for (const std::int64_t sum : {2, 0, -1, 2, 1, 1}) {
    file += bytes_of(sum * (std::int64_t{1} << 36)) + bytes_of<std::int64_t>(sum < 0 ? -1 : 0);
  }
  const TempFolder folder;
  VoxelMapBuilder builder(Device::cpu(), {.leaf = 2, .min_points = 2});
  builder.add_files(std::array{folder.write("any name", sealed(file + bytes_of(0.0)))});
  const Points<double> points = {{0.5, -1.5, 3}, {1.5, -1.5, 2.5}};
  EXPECT_TRUE(
      matches(builder.finish().grid(), reference_grid(points, {.leaf = 2, .min_points = 2}), 2));
}

/// Empty if the file opens.
std::string cgrid_refusal(const TempFolder& folder, const std::string& content) {
  try {
    VoxelMap::read(folder.write("a.cgrid", content)).grid();
    return {};
  } catch (const FormatError& error) {
    return error.what();
  }
}

TEST(Cgrid, AnyDamageIsRefused) {
  const std::string good = content_of(kVersion1);
  const TempFolder folder;
  for (std::size_t at = 0; at < good.size(); at += at < 260 || at + 20 > good.size() ? 1 : 13) {
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ 1 << at % 8);
    ASSERT_THAT(cgrid_refusal(folder, flipped), HasSubstr("a.cgrid: ")) << at;
    ASSERT_THAT(cgrid_refusal(folder, good.substr(0, at)), HasSubstr("a.cgrid: ")) << at;
  }
  EXPECT_THAT(cgrid_refusal(folder, good + '\n'), HasSubstr("truncated or damaged"));
  EXPECT_THAT(cgrid_refusal(folder, std::string(good).replace(8, 1, "\2")),
              HasSubstr("upgrade Cistern"));
  EXPECT_THAT([] { read_points(kVersion1); }, throws<FormatError>("a .cgrid map"));
}

TEST(Cgrid, MutantsWithGoodChecksumsOpenOrAreRefused) {
  const std::string good = content_of(kVersion1);
  const TempFolder folder;
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    std::string mutant = good;
    mutant[random() % (round % 2 == 0 ? 400 : good.size())] = static_cast<char>(random());
    refused += cgrid_refusal(folder, sealed(mutant)).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 300);
}

}  // namespace
}  // namespace cistern::test
