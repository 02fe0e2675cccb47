#include <cmath>
#include <fstream>
#include <limits>
#include <map>
#include <sstream>

#include "cistern/points/io/list_point_files.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "points/io/files.hpp"
#include "points/io/las_files.hpp"
#include "support/backends.hpp"
#include "support/data.hpp"
#include "support/reference_grid.hpp"

namespace cistern::test {
namespace {

namespace fs = std::filesystem;

class RealData : public EveryBackend {
 protected:
  void SetUp() override {
    const std::optional<fs::path> found = data_folder();
    if (!found) GTEST_SKIP() << kNoData;
    folder = *found;
    EveryBackend::SetUp();
  }

  HostGrid grid_of(const fs::path& file, double leaf) {
    const PointCloud cloud = read_points(file, Location::staging_for(device()));
    VoxelGrid grid;
    VoxelGridBuilder builder(pool(), {.leaf = leaf});
    builder.build(cloud.view(), grid, stream());
    return grid.download(stream());
  }

  void expect_summaries(bool of_laz);

  /// What summary.tsv says after each file's name.
  std::map<fs::path, std::string> summary_rows() const {
    std::map<fs::path, std::string> rows;
    std::ifstream table(folder / "expected" / "summary.tsv");
    table.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    for (std::string name, row; std::getline(table, name, '\t') && std::getline(table, row);) {
      rows[folder / name] = row;
    }
    return rows;
  }

  fs::path folder;
};

CISTERN_ON_EVERY_BACKEND(RealData);

void expect_row(const GridSummary& summary, const std::string& text) {
  std::istringstream row(text);
  std::array<std::uint64_t, 4> counts{};
  for (std::uint64_t& count : counts) row >> count;
  EXPECT_EQ((std::array{summary.points, summary.skipped, summary.occupied, summary.voxels}),
            counts);
  if (summary.occupied == 0) return;
  for (const std::array<double, 3>& corner : {summary.min, summary.max}) {
    for (const double bound : corner) {
      double expected = NAN;
      row >> expected;
      EXPECT_NEAR(bound, expected, 1e-11 * std::abs(expected));  // The table has 12 digits.
    }
  }
}

std::vector<ReferenceVoxel> expected_voxels(const fs::path& csv) {
  std::vector<ReferenceVoxel> voxels;
  for (const Voxel& row : parse_csv(content_of(csv))) {
    voxels.push_back({row.index, row.count, row.mean});
    std::ranges::copy(row.covariance, voxels.back().covariance.begin());
  }
  return voxels;
}

void RealData::expect_summaries(bool of_laz) {
  int files = 0;
  for (const auto& [file, row] : summary_rows()) {
    if ((file.extension() == ".laz") != of_laz) continue;
    SCOPED_TRACE(file);
    if (row.starts_with("refused")) {
      EXPECT_THROW(read_points(file), FormatError);
    } else {
      expect_row(grid_of(file, 1.0).summary(), row);
    }
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST_P(RealData, EveryFileGivesItsSummary) { expect_summaries(false); }

TEST_P(RealData, EveryLazFileGivesItsSummary) {
  if (!has_laszip()) GTEST_SKIP() << kNoLaszip;
  expect_summaries(true);
}

TEST_P(RealData, ScansGiveTheirGrids) {
  const std::vector<fs::path> files = list_point_files(folder / "scans");
  int grids = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "expected")) {
    const fs::path& csv = entry.path();
    const std::string name = csv.stem().string();  // Such as "pair_target.leaf0.3".
    const std::size_t suffix = name.find(".leaf");
    if (csv.extension() != ".csv" || suffix == std::string::npos) continue;
    const auto scan = std::ranges::find(files, fs::path(name.substr(0, suffix)), &fs::path::stem);
    ASSERT_NE(scan, files.end()) << name;
    const double leaf = std::stod(name.substr(suffix + std::string_view(".leaf").size()));
    const HostGrid grid = grid_of(*scan, leaf);
    EXPECT_TRUE(matches(grid.voxels(), expected_voxels(csv), leaf)) << name;
    ++grids;
  }
  EXPECT_GT(grids, 0);
}

}  // namespace
}  // namespace cistern::test
