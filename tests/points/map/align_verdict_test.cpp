#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

class AlignVerdicts : public MapTest {
 protected:
  std::string verdict(const VoxelMap& map, const Points<double>& points, const Pose& guess,
                      const AlignOptions& options = {}) {
    const Alignment result =
        Aligner(pool(), map, options).align(as_points(points), guess, stream());
    EXPECT_EQ(result.converged, result.status == AlignStatus::Converged);
    EXPECT_TRUE(
        std::isfinite(result.score + result.fit + result.hessian[35] + result.pose.matrix[3]));
    return std::string(name(result.status));
  }

  const Pose truth = Pose::from_xyz_rpy({0.8, 0.2, 1.8});
};

CISTERN_ON_EVERY_BACKEND(AlignVerdicts);

TEST_P(AlignVerdicts, NameWhatIsMissing) {
  const VoxelMap map = map_of(survey(simulator::street()));
  const Points<double> scan = simulate(simulator::street(), truth);
  EXPECT_EQ(verdict(map, scan, truth), "converged");
  EXPECT_EQ(verdict(map_of(lattice(0, 100)), scan, truth), "empty_map");
  EXPECT_EQ(verdict(map, {}, truth), "empty_scan");
  EXPECT_EQ(verdict(map, {{0, 0, 0}, {NAN, 1, 1}}, truth), "empty_scan");
  EXPECT_EQ(verdict(map, scan, truth, {.min_range = 100}), "empty_scan");
  EXPECT_EQ(verdict(map, {scan[0]}, truth), "unconstrained");
  for (const double far : {500.0, 0x1p32, 1e25}) {
    EXPECT_EQ(verdict(map, scan, Pose::from_xyz_rpy({far, 0, 1.8})), "no_overlap");
  }
  EXPECT_EQ(verdict(map, scan, Pose::from_xyz_rpy({0, 0, 1.8}), {.max_iterations = 1}),
            "iteration_limit");
}

TEST_P(AlignVerdicts, WrongPosesAreNotCalledConverged) {
  const VoxelMap map = map_of(survey(simulator::street()));
  const Points<double> scan = simulate(simulator::street(), truth);
  EXPECT_EQ(verdict(map, scan, truth * Pose::from_xyz_rpy({}, {0, 0, 90 * kDegree})), "poor_fit");
  EXPECT_EQ(verdict(map, scan, truth * Pose::from_xyz_rpy({}, {0, 0, 180 * kDegree})), "poor_fit");
  // The next house, 15.2 m on, looks much the same.
  EXPECT_EQ(verdict(map, scan, truth * Pose::from_xyz_rpy({15.2, 0, 0})), "poor_fit");
  EXPECT_EQ(verdict(map, widen(scene(5000, 1, 8)), truth), "poor_fit");
}

TEST_P(AlignVerdicts, PlainsAndCorridorsDoNotHoldAScan) {
  simulator::Scene world = {{{{-500, -500, -1}, {500, 500, 0}}}};
  const Pose guess = Pose::from_xyz_rpy({0.3, 0, 1.7});
  EXPECT_EQ(verdict(map_of(survey(world)), simulate(world, truth), guess), "unconstrained");
  world.boxes.push_back({{-500, 3.3, 0}, {500, 4, 6}});
  world.boxes.push_back({{-500, -4, 0}, {500, -2.7, 6}});
  EXPECT_EQ(verdict(map_of(survey(world)), simulate(world, truth), guess), "unconstrained");
}

TEST_P(AlignVerdicts, BadArgumentsAreRefused) {
  const VoxelMap map = map_of(cube());
  EXPECT_THAT([&] { Aligner(pool(), map, {.max_iterations = 0}); },
              throws<InvalidArgument>("max_iterations"));
  EXPECT_THAT([&] { Aligner(pool(), map, {.min_fit = 2}); }, throws<InvalidArgument>("min_fit"));
  // Scaled, mirrored, by columns, and not finite.
  for (const auto& [place, value] : {std::pair{0, 2.0}, {0, -1.0}, {12, 5.0}, {3, double{NAN}}}) {
    Pose guess;
    guess.matrix[place] = value;
    EXPECT_THAT([&] { verdict(map, widen(cube()), guess); },
                throws<InvalidArgument>("not a rigid motion"));
  }
}

}  // namespace
}  // namespace cistern::test
