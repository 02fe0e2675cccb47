#include <map>
#include <random>

#include "cistern/core/counters.hpp"
#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

class Aligning : public MapTest {
 protected:
  static Points<double> scan_at(const Pose& pose) { return simulate(simulator::street(), pose); }
  static Points<double> street() { return survey(simulator::street()); }

  const Pose truth = Pose::from_xyz_rpy({1.7, -0.6, 1.8}, {0.02, -0.01, 0.8});
  const Pose guess = truth * Pose::from_xyz_rpy({0.5, -0.4, 0.1}, {0.01, 0.02, -0.1});
};

CISTERN_ON_EVERY_BACKEND(Aligning);

TEST_P(Aligning, HugeMajorityOfStartsWithinAMetreAndTenDegreesEndWithinTwoCentimetres) {
  std::mt19937 random(1);
  const auto in_ball = [&](double radius) {
    std::uniform_real_distribution<double> part(-radius, radius);
    while (true) {
      const std::array point = {part(random), part(random), part(random)};
      if (std::hypot(point[0], point[1], point[2]) <= radius) return point;
    }
  };
  const Points<double> map = street();
  for (const double leaf : {0.5, 1.0, 2.0}) {
    Aligner aligner(pool(), map_of(map, {.leaf = leaf}), {.threads = 1});
    int good = 0;
    for (int place = 0; place < 4; ++place) {
      const Pose pose =
          Pose::from_xyz_rpy({2.7 * place - 4, 0.4 * place - 0.7, 1.8}, {0.01, -0.02, 1.3 * place});
      const Points<double> scan = scan_at(pose);
      for (int start = 0; start < 5; ++start) {
        const Pose error = Pose::from_xyz_rpy(in_ball(1), in_ball(10 * kDegree));
        const Alignment result = aligner.align(as_points(scan), pose * error, stream());
        good += result.converged && metres_between(result.pose, pose) < 0.02 ? 1 : 0;
      }
    }
    EXPECT_GE(good, 19) << "leaf " << leaf;
  }
}

TEST_P(Aligning, GivesTheSameBytesOnEveryBackendAndThreadCount) {
  const VoxelMap map = map_of(street());
  const Points<double> scan = scan_at(truth);
  const Alignment expected = Aligner(Pool(Device::cpu()), map, {.threads = 1})
                                 .align(as_points(scan), guess, inline_stream());
  ASSERT_TRUE(expected.converged);
  Aligner aligner(pool(), map, {.threads = 3});
  EXPECT_EQ(aligner.align(as_points(scan), guess, stream()), expected);

  const auto resident = to_device(scan);
  const Counters before = counters();
  EXPECT_EQ(aligner.align(as_points(resident.view()), guess, stream()), expected);
  const Counters cost = counters() - before;
  EXPECT_EQ(cost.driver_allocations + cost.bytes_uploaded, 0U);
  EXPECT_LT(cost.bytes_downloaded, 1024U);
}

TEST_P(Aligning, TakesAResidentGridThatMayThenChange) {
  const Points<double> map = street();
  VoxelGrid grid;
  VoxelGridBuilder builder(pool(), {.convention = Convention::Autoware});
  builder.build(as_points(map), grid, stream());
  Aligner aligner(pool(), grid, {}, stream());
  builder.build(as_points(Points<float>()), grid, stream());
  const Alignment result = aligner.align(as_points(scan_at(truth)), guess, stream());
  EXPECT_TRUE(result.converged) << name(result.status);
  EXPECT_LT(metres_between(result.pose, truth), 0.03);
}

TEST_P(Aligning, IgnoresBadPointsAndTakesAScanThatIsItselfFarOut) {
  const Pose utm = Pose::from_xyz_rpy({512'345.6, 5'412'345.7, 301});
  Points<double> scan = moved(utm * guess, scan_at(truth));
  const std::size_t good = scan.size();
  scan.insert(scan.begin(), 30'000, {NAN, 0, 0});
  scan.insert(scan.end(), 9000, {0, 0, 0});
  scan.push_back({1e20, 0, 0});
  const Alignment result =
      Aligner(pool(), map_of(moved(utm, street()))).align(as_points(scan), {}, stream());
  EXPECT_TRUE(result.converged) << name(result.status);
  EXPECT_EQ(result.points, good + 1);
  EXPECT_LT(metres_between(result.pose * utm * guess, utm * truth), 0.02);
}

/// NDT's score by its definition, in float64, with each point tied to its voxels at `pose`.
class PlainScore {
 public:
  PlainScore(const HostGrid& grid, double leaf, const Points<double>& scan, const Pose& pose)
      : pose_(pose), points_(static_cast<double>(scan.size())) {
    const double c1 = 10 * (1 - 0.55);
    const double c2 = 0.55 / std::pow(leaf, 3);
    d1_ = -std::log(c1 + c2) + std::log(c2);
    d2_ = -2 * std::log((-std::log(c1 * std::exp(-0.5) + c2) + std::log(c2)) / d1_);
    std::map<std::array<int, 3>, const Voxel*> voxels;
    for (const Voxel& voxel : grid.voxels()) voxels[voxel.index] = &voxel;
    for (const auto& point : moved(pose, scan)) {
      for (int side = 0; side < 7; ++side) {
        std::array<int, 3> index{};
        for (int axis = 0; axis < 3; ++axis)
          index[axis] = static_cast<int>(std::floor(point[axis] / leaf));
        if (side < 6) index[side / 2] += side % 2 * 2 - 1;
        if (voxels.contains(index)) pairs_.emplace_back(point, voxels.at(index));
      }
    }
  }

  /// After a shift, and a turn by a rotation vector about the sensor.
  double operator()(const std::array<double, 6>& t) const {
    const Pose sensor = Pose::from_xyz_rpy(pose_.translation());
    // The halves in both orders cancel the second-order term of Euler angles.
    const Pose turn = Pose::from_xyz_rpy({t[0], t[1], t[2]}, {t[3] / 2, t[4] / 2, t[5] / 2}) *
                      Pose::from_xyz_rpy({}, {-t[3] / 2, -t[4] / 2, -t[5] / 2}).inverse();
    const Pose change = sensor * turn * sensor.inverse();
    double sum = 0;
    for (const auto& [point, voxel] : pairs_) {
      const std::array<double, 3> p = change * point;
      const double x = p[0] - voxel->mean[0];
      const double y = p[1] - voxel->mean[1];
      const double z = p[2] - voxel->mean[2];
      const auto& c = voxel->inverse_covariance;
      const double m = c[0] * x * x + c[3] * y * y + c[5] * z * z +
                       2 * (c[1] * x * y + c[2] * x * z + c[4] * y * z);
      sum -= d1_ * std::exp(-d2_ / 2 * m);
    }
    return sum / points_;
  }

 private:
  Pose pose_;
  double points_;
  double d1_;
  double d2_;
  std::vector<std::pair<std::array<double, 3>, const Voxel*>> pairs_;
};

TEST_P(Aligning, ScoreAndHessianAreThoseOfTheDefinition) {
  const VoxelMap map = map_of(street(), {.leaf = 1.5});
  // Only one side of the sensor, so that turning about it differs from turning about the points.
  Points<double> scan = scan_at(truth);
  scan.resize(3000);
  const Alignment result =
      Aligner(pool(), map, {.max_iterations = 2}).align(as_points(scan), guess, stream());
  const HostGrid grid = map.grid();
  const PlainScore score(grid, 1.5, scan, result.pose);
  EXPECT_NEAR(result.score, score({}), 1e-3 * result.score);

  const auto step = [](std::size_t i) { return i < 3 ? 1e-4 : 1e-5; };
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = i; j < 6; ++j) {
      double expected = 0;
      for (const auto [a, b] : {std::array{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
        std::array<double, 6> twist{};
        twist[i] += a * step(i);
        twist[j] += b * step(j);
        expected -= a * b * score(twist) / (4 * step(i) * step(j));
      }
      const double scale = std::sqrt(std::abs(result.hessian[7 * i] * result.hessian[7 * j]));
      EXPECT_NEAR(result.hessian[6 * i + j], expected, 3e-3 * scale) << i << ", " << j;
      EXPECT_EQ(result.hessian[6 * i + j], result.hessian[6 * j + i]);
    }
  }
}

}  // namespace
}  // namespace cistern::test
