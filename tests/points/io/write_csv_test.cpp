#include "cistern/points/io/write_csv.hpp"

#include <cmath>
#include <future>
#include <limits>
#include <random>
#include <sstream>

#include "cistern/points/io/require_writable.hpp"
#include "points/io/files.hpp"
#include "support/backends.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

std::vector<Voxel> random_voxels(std::size_t count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> exponent(-30, 30);
  const auto real = [&] { return (random() % 2 == 0 ? 1 : -1) * std::pow(10, exponent(random)); };
  std::vector<Voxel> voxels(count);
  for (Voxel& voxel : voxels) {
    for (std::int32_t& index : voxel.index) index = static_cast<std::int32_t>(random());
    voxel.count = static_cast<std::uint32_t>(random());
    for (double& mean : voxel.mean) mean = real();
    for (float& term : voxel.covariance) term = static_cast<float>(real());
    for (float& term : voxel.inverse_covariance) term = static_cast<float>(real());
  }
  return voxels;
}

std::string csv_of(const std::vector<Voxel>& voxels) {
  std::ostringstream text;
  write_csv(voxels, text);
  return text.str();
}

class WriteCsv : public testing::Test {
 protected:
  const TempFolder folder;
  const std::vector<Voxel> voxels = random_voxels(3);
};

TEST_F(WriteCsv, NumbersHaveTheFewestDigitsThatReadBack) {
  constexpr double kLongest = -std::numeric_limits<double>::min();
  const Voxel voxel{{-1, 0, 2}, 8, {0.1, 5400000.5, kLongest}, {0.1F, 0, 0, 1e-9F, 0, 1}, {14}};
  EXPECT_THAT(csv_of({voxel}),
              testing::EndsWith("izz\n-1,0,2,8,0.1,5400000.5,-2.2250738585072014e-308,"
                                "0.1,0,0,1e-09,0,1,14,0,0,0,0,0\n"));
}

TEST_F(WriteCsv, GridsOfAnySizeReadBackExactly) {
  for (const std::size_t count : {0, 1, 3000}) {
    const std::vector<Voxel> grid = random_voxels(count);
    write_csv(grid, folder / "grid.csv");
    EXPECT_TRUE(parse_csv(content_of(folder / "grid.csv")) == grid);
    EXPECT_TRUE(content_of(folder / "grid.csv") == csv_of(grid));
  }
  EXPECT_THAT(folder.names(), ElementsAre("grid.csv"));
}

TEST_F(WriteCsv, ReplacedFileKeepsItsPermissions) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  const fs::path path = folder.write("grid.csv", "old");
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
  fs::permissions(path, mode);
  write_csv(voxels, path);
  EXPECT_EQ(content_of(path), csv_of(voxels));
  EXPECT_EQ(fs::status(path).permissions(), mode);
}

TEST_F(WriteCsv, NewFileGetsTheUsualPermissionsAndMayHaveTheLongestName) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  const fs::path path = folder / std::string(255, 'a');
  write_csv(voxels, path);
  EXPECT_EQ(fs::status(path).permissions(), fs::status(folder.write("usual", "")).permissions());
}

TEST_F(WriteCsv, LinksAreFollowedAndStay) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  fs::create_symlink("second", folder / "first");
  fs::create_symlink("grid.csv", folder / "second");
  write_csv({}, folder / "first");  // The links dangle until now.
  write_csv(voxels, folder / "first");
  EXPECT_TRUE(fs::is_symlink(folder / "first") && fs::is_symlink(folder / "second"));
  EXPECT_EQ(content_of(folder / "grid.csv"), csv_of(voxels));
}

TEST_F(WriteCsv, PipeIsWrittenDirectly) {
  if (!has_posix_files()) GTEST_SKIP() << kNoPosixFiles;
  const fs::path pipe = folder / "pipe";
  make_fifo(pipe);
  require_writable(pipe);  // Returns though nobody reads yet.
  auto received = std::async(std::launch::async, [&] { return content_of(pipe); });
  write_csv(voxels, pipe);
  EXPECT_EQ(received.get(), csv_of(voxels));
  EXPECT_TRUE(fs::is_fifo(pipe));
}

TEST_F(WriteCsv, FailedStreamThrows) {
  std::ostream nowhere(nullptr);
  EXPECT_THAT([&] { write_csv(voxels, nowhere); }, throws<IoError>("closed or full"));
}

TEST_F(WriteCsv, UnwritablePathsAreRefusedAheadAndWhenWritten) {
  std::vector<std::pair<fs::path, const char*>> cases = {
      {folder / "gone/grid.csv", "gone/grid.csv: cannot write: its folder does not exist"},
      {folder / ".", "Is a directory"}};
  if (has_posix_files()) {
    fs::create_symlink("loop", folder / "loop");
    cases.insert(cases.end(), {{folder / "loop", "symbolic links"},
                               {folder / std::string(300, 'a'), "too long"},
                               {folder.write("file", "") / "grid.csv", "Not a directory"}});
  }
  const std::vector<std::string> before = folder.names();
  for (const auto& fault : cases) {
    EXPECT_THAT([&] { require_writable(fault.first); }, throws<IoError>(fault.second));
    EXPECT_THAT([&] { write_csv(voxels, fault.first); }, throws<IoError>(fault.second));
  }
  EXPECT_EQ(folder.names(), before);
}

TEST_F(WriteCsv, WriteProtectedFileStays) {
  if (may_write_any_file()) GTEST_SKIP() << "root may write any file";
  const fs::path path = folder.write("grid.csv", "old");
  fs::permissions(path, fs::perms::owner_read);
  EXPECT_THAT([&] { write_csv(voxels, path); }, throws<IoError>("Permission denied"));
  EXPECT_EQ(content_of(path), "old");
}

TEST_F(WriteCsv, CheckingAheadChangesNothing) {
  require_writable(folder / "new.csv");
  require_writable(folder.write("old.csv", "old"));
  EXPECT_THAT(folder.names(), ElementsAre("old.csv"));
  EXPECT_EQ(content_of(folder / "old.csv"), "old");
}

}  // namespace
}  // namespace cistern::test
