#include "channel_command.hpp"
#include "points/io/encodings.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

class VoxelizeMaps : public VoxelizeCommand {
 protected:
  VoxelizeMaps() {
    folder.write("tiles/a.pcd", encode(widen(scene(9000, 1)), Encoding::PcdBinary));
    folder.write("tiles/b.ply", encode(widen(scene(9000, 2)), Encoding::PlyAscii));
  }

  nlohmann::json report(const std::string& arguments) const {
    return json_lines(voxelize(arguments + " --json").out).at(0);
  }

  bool same(const std::string& a, const std::string& b) const {
    return !content_of(folder / a).empty() && content_of(folder / a) == content_of(folder / b);
  }
};

CISTERN_ON_EVERY_BACKEND(VoxelizeMaps);

TEST_P(VoxelizeMaps, StoredMapGrowsInPlaceAndKeepsItsRules) {
  const std::string rules = " --leaf 0.5 --convention autoware";
  ASSERT_EQ(voxelize("tiles/a.pcd -o map.cgrid" + rules).status, 0);
  const nlohmann::json grown = report("map.cgrid tiles/b.ply -o map.cgrid");
  EXPECT_EQ(grown["points"], 18'000);
  EXPECT_EQ(grown["convention"], "autoware");
  for (const std::string extension : {".cgrid", ".csv", ".pcd", ".png"}) {
    voxelize(("tiles -o whole" + extension).append(rules));
    voxelize("map.cgrid -o stored" + extension);
    EXPECT_TRUE(same("whole" + extension, "stored" + extension)) << extension;
  }
  EXPECT_TRUE(fails(voxelize("map.cgrid --convention pcl"), 1, "convention autoware"));
  EXPECT_TRUE(fails(voxelize("map.cgrid --max-range 5"), 2, "only their sums"));
  folder.write("cut.cgrid", content_of(folder / "map.cgrid").substr(0, 999));
  EXPECT_TRUE(fails(voxelize("cut.cgrid tiles -o map.cgrid"), 1, "truncated"));
  EXPECT_TRUE(same("map.cgrid", "whole.cgrid"));
}

TEST_P(VoxelizeMaps, RangesAreCountedAndProgressIsShownOnRequest) {
  const nlohmann::json whole = report("tiles --min-range 5 --max-range 20");
  const Result streamed = voxelize("tiles --min-range 5 --max-range 20 --progress --json");
  EXPECT_THAT(streamed.err, HasSubstr("########] 100%"));
  EXPECT_EQ(whole["streamed"], false);
  EXPECT_GT(whole["out_of_range"], 0);
  for (const char* key : {"points", "out_of_range", "skipped", "voxels", "min", "max"}) {
    EXPECT_EQ(json_lines(streamed.out).at(0)[key], whole[key]) << key;
  }
  EXPECT_THAT(voxelize("tiles --min-range 500").err, HasSubstr("no point is in range"));
}

TEST_P(VoxelizeMaps, NoScanIsOverwrittenOrJoinedByAGrid) {
  EXPECT_TRUE(fails(voxelize("-o tiles/*"), 2, "holds a scan"));
  EXPECT_TRUE(fails(voxelize("tiles -o tiles/grid.pcd"), 2, "read as a tile"));
  EXPECT_TRUE(fails(voxelize("tiles -o grid.las"), 2, "named like a scan"));
  for (int twice = 0; twice < 2; ++twice) {
    EXPECT_EQ(voxelize("tiles -o grid.ply").status, 0);
    EXPECT_EQ(report("tiles -o tiles/grid.csv")["points"], 18'000);
  }
  voxelize("tiles -o map.cgrid");
  rename(folder / "map.cgrid", folder / "city.map");
  EXPECT_TRUE(fails(voxelize("tiles -o city.map"), 2, "holds a map"));
  EXPECT_THAT(voxelize("city.map -o grid.cgird").err, HasSubstr("grid.cgird, as CSV"));
}

TEST_P(VoxelizeMaps, MpirunWritesTheBytesOfOneProcess) {
  if (CISTERN_HAS_MPI == 0) GTEST_SKIP() << "Cistern was built without MPI";
  const std::string job =
      "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca orte_tmpdir_base \"$PWD\" "
      "--mca pml ob1 --mca oob_tcp_if_include lo --mca btl self,vader -n 3 " +
      command();
  const Result result = shell(folder, job + "tiles -o shared.csv --json");
  ASSERT_EQ(result.status, 0) << result.err;
  ASSERT_EQ(json_lines(result.out).size(), 1U);
  EXPECT_EQ(json_lines(result.out)[0]["ranks"], 3);
  voxelize("tiles -o alone.csv");
  EXPECT_TRUE(same("alone.csv", "shared.csv"));

  folder.write("tiles/c.pcd", "VERSION 0.7\n");
  const Result failed = shell(folder, job + "tiles -o shared.csv");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("rank 2: tiles/c.pcd"));
  EXPECT_TRUE(same("alone.csv", "shared.csv"));
}

}  // namespace
}  // namespace cistern::test
