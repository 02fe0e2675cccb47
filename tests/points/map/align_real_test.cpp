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

  static Points<double> thinned(const Points<double>& all) {
    Points<double> some(6000);
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
    return some;
  }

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
  const Points<double> target = scan("pair_target.ply");
  for (const char* name : {"vlp16_xyzircaedt.pcd", "room_scan1.pcd"}) {
    const Points<double> other = thinned(scan(name));
    for (const double leaf : {1.0, 3.0, 4.0}) {
      Aligner aligner(pool(), map_of(target, {.leaf = leaf}), {.threads = 1});
      EXPECT_FALSE(aligner.align(as_points(other), {}, stream()).converged) << name << leaf;
    }
  }
}

TEST_P(RealData, AutowareCovariancesDoNotBlurTheVerdict) {
  const auto verdict = [&](const char* map, const char* moving, const Pose& guess) {
    Aligner aligner(pool(), map_of(scan(map), {.leaf = 0.5, .convention = Convention::Autoware}),
                    {.threads = 1});
    return name(aligner.align(as_points(thinned(scan(moving))), guess, stream()).status);
  };
  EXPECT_EQ(verdict("pair_target.ply", "pair_source.ply", {}), "converged");
  EXPECT_NE(verdict("room_scan1.pcd", "room_scan1.pcd",
                    Pose::from_xyz_rpy({-1, -1.2, 0}, {0, 0, -147 * kDegree})),
            "converged");
}

}  // namespace
}  // namespace cistern::test
