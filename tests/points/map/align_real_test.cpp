#include <fstream>

#include "points/io/files.hpp"
#include "points/map/fixture.hpp"
#include "support/data.hpp"

namespace cistern::test {
namespace {

class RealData : public MapTest {
 protected:
  void SetUp() override {
    const std::optional<std::filesystem::path> found = data_folder();
    if (!found) GTEST_SKIP() << kNoData;
    scans = *found / "scans";
    MapTest::SetUp();
    std::ifstream file(scans / "pair_T_target_source.txt");
    for (double& value : published.matrix) file >> value;
  }

  Points<double> scan(const char* name) const { return points_of(read_points(scans / name)); }

  std::filesystem::path scans;
  Pose published;
};

CISTERN_ON_EVERY_BACKEND(RealData);

TEST_P(RealData, HugePairAlignsFromTheIdentityAtEveryLeafAndInUtm) {
  const Points<double> source = scan("pair_source.ply");
  const Points<double> target = scan("pair_target.ply");
  for (const Pose& frame : {Pose(), Pose::from_xyz_rpy({500'000, 5'400'000, 0}),
                            Pose::from_xyz_rpy({393'712.37, 5'819'465.81, 37.29}, {0, 0, 2.1})}) {
    for (const double leaf : {0.5, 1.0, 2.0}) {
      Aligner aligner(pool(), map_of(moved(frame, target), {.leaf = leaf}), {.threads = 1});
      const Alignment result = aligner.align(as_points(source), frame, stream());
      EXPECT_TRUE(result.converged) << name(result.status) << " at leaf " << leaf;
      EXPECT_LT(metres_between(result.pose, frame * published), 0.03) << leaf;
      EXPECT_LT(degrees_between(result.pose, frame * published), 0.4) << leaf;
    }
  }
}

TEST_P(RealData, ScansOfOtherPlacesDoNotConverge) {
  Aligner aligner(pool(), map_of(scan("pair_target.ply")), {.threads = 1});
  for (const char* other : {"vlp16_xyzircaedt.pcd", "room_scan1.pcd"}) {
    EXPECT_FALSE(aligner.align(as_points(scan(other)), {}, stream()).converged) << other;
  }
}

}  // namespace
}  // namespace cistern::test
