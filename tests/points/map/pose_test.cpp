#include <random>

#include "points/map/fixture.hpp"

namespace cistern::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(Poses, RollComesFirstAndYawLast) {
  const Pose pose = Pose::from_xyz_rpy({1, 2, 3}, {90 * kDegree, 0, 90 * kDegree});
  EXPECT_THAT((pose * std::array{1.0, 10.0, 100.0}), Pointwise(DoubleNear(1e-12), {101, 3, 13}));
  EXPECT_THAT(pose.quaternion(), testing::Each(DoubleNear(0.5, 1e-12)));
}

TEST(Poses, AnglesQuaternionsAndInversesAgree) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> angle(-180 * kDegree, 180 * kDegree);
  for (int round = 0; round < 200; ++round) {
    const double pitch = round < 10 ? 90 * kDegree : angle(random);
    const Pose pose = Pose::from_xyz_rpy({1, -2, 3}, {angle(random), pitch, angle(random)});
    EXPECT_THAT(Pose::from_xyz_rpy(pose.translation(), pose.rpy()).matrix,
                Pointwise(DoubleNear(1e-9), pose.matrix));
    EXPECT_THAT((pose * pose.inverse()).matrix, Pointwise(DoubleNear(1e-12), Pose().matrix));
    const auto [x, y, z, w] = pose.quaternion();
    EXPECT_GE(w, 0);
    EXPECT_THAT((std::array{2 * (x * y - z * w), 2 * (x * z + y * w), 2 * (y * z - x * w)}),
                Pointwise(DoubleNear(1e-12), {pose.matrix[1], pose.matrix[2], pose.matrix[6]}));
  }
}

}  // namespace
}  // namespace cistern::test
