#include "cistern/points/io/list_point_files.hpp"
#include "points/io/encodings.hpp"
#include "points/io/files.hpp"
#include "points/io/las_files.hpp"
#include "support/backends.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using testing::ElementsAre;

class FolderOfTiles : public testing::Test {
 protected:
  void add(std::initializer_list<const char*> names, const std::string& content = "") const {
    for (const char* name : names) folder.write(name, content);
  }

  void link(const char* name, const char* target) const {
    std::filesystem::create_symlink(target, folder / name);
  }

  std::vector<std::string> listed() const {
    std::vector<std::string> names;
    for (const auto& file : list_point_files(folder.path())) {
      names.push_back(file.lexically_relative(folder.path()).generic_string());
    }
    return names;
  }

  TempFolder folder;
};

TEST_F(FolderOfTiles, TilesAreFoundAtAnyDepthAndSorted) {
  add({"e.xyz", "b/d.LAZ", "b/c/a.pcd.bin", "a.PLY", "f.las/g.pcd"});
  EXPECT_THAT(listed(), ElementsAre("a.PLY", "b/c/a.pcd.bin", "b/d.LAZ", "e.xyz", "f.las/g.pcd"));
}

TEST_F(FolderOfTiles, HiddenFilesAndSidecarsArePassed) {
  add({"a.las", "._a.las", ".DS_Store", ".git/b.pcd", "__MACOSX/a.las", "a.prj", "a.lax",
       "map.cgrid", "all.zip"});
  add({"a.txt", "poses.txt", "run_trajectory.csv"}, "x y z\n1 2 3\n");
  add({"about.txt"}, "The tiles hold x y z\nand are in metres.\n");
  add({"transform.txt"}, "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n");
  EXPECT_THAT(listed(), ElementsAre("a.las"));
}

TEST_F(FolderOfTiles, TextAloneIsTiles) {
  add({"a.txt", "b.CSV", "README.txt"});
  add({"grid.csv"}, "ix,iy,iz,count,mx,my,mz\n");
  EXPECT_THAT(listed(), ElementsAre("a.txt", "b.CSV"));
}

TEST_F(FolderOfTiles, TextBesideOtherTilesNeedsAHeader) {
  add({"a.las"});
  add({"b.csv"}, "Title\nX;Y;Z\n1;2;3\n");
  EXPECT_THAT(listed(), ElementsAre("a.las", "b.csv"));
  add({"c.txt"}, replaced("_____", "_", "1 2 3\n"));
  EXPECT_THAT([&] { listed(); }, throws<FormatError>("c.txt: it may be a tile, or a table"));
}

TEST_F(FolderOfTiles, TilesThatWouldBeLostOrDoubledAreRefused) {
  add({"a.las"});
  for (const auto& [name, cause] : {std::pair{"a.laz", "same tile"},
                                    {"a.copc.laz", "same tile"},
                                    {"b.E57", "cannot be read"},
                                    {"b.pcd.gz", "cannot be read"}}) {
    add({name});
    EXPECT_THAT([&] { listed(); }, throws<FormatError>(cause)) << name;
    std::filesystem::remove(folder / name);
  }
  if (!has_posix_files()) return;
  link("latest.las", "a.las");
  EXPECT_THAT([&] { listed(); }, throws<FormatError>("same tile"));
  link("gone.las", "nowhere");
  EXPECT_THAT([&] { listed(); }, throws<IoError>("gone.las: cannot read: it is a link to nowhere"));
}

TEST_F(FolderOfTiles, LinksAreFollowedButNotInCircles) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  add({"a/a.las", ".store/b.las"});
  link("a/up", "..");
  link("b", ".store");
  link("c", "a");
  EXPECT_THAT(listed(), ElementsAre("a/a.las", "b/b.las"));
}

TEST_F(FolderOfTiles, NoTilesOrNoFolderIsRefused) {
  add({"README.txt"});
  EXPECT_THAT([&] { listed(); }, throws<FormatError>("has no point files"));
  EXPECT_THAT([&] { list_point_files(folder / "gone"); }, throws<IoError>("gone: cannot read"));
}

TEST_F(FolderOfTiles, ReadPointsJoinsThemInTheWiderType) {
  Points<double> points = widen(scene(140'000, 1));  // More than one piece.
  add({"a.pcd"}, encode(points, Encoding::PcdBinary));
  add({"b.ply"}, encode({}, Encoding::PlyBig));
  EXPECT_EQ(read_points(folder.path()).dtype(), DType::Float32);
  add({"c.las"}, encode_las(survey(10)));
  std::ranges::copy(survey(10), std::back_inserter(points));
  EXPECT_TRUE(points_of(read_points(folder.path())) == points);
  add({"d.pcd"});
  EXPECT_THAT([&] { read_points(folder.path()); }, throws<FormatError>("d.pcd: the file is empty"));
}

}  // namespace
}  // namespace cistern::test
