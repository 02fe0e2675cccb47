#include "cistern/points/pose.hpp"

#include <algorithm>
#include <cmath>

namespace cistern {

Pose Pose::from_xyz_rpy(const std::array<double, 3>& xyz, const std::array<double, 3>& rpy) {
  const auto turn = [&](std::size_t axis) {
    const std::size_t a = (axis + 1) % 3;
    const std::size_t b = (axis + 2) % 3;
    Pose pose;
    pose.matrix[5 * a] = pose.matrix[5 * b] = std::cos(rpy[axis]);
    pose.matrix[4 * b + a] = std::sin(rpy[axis]);
    pose.matrix[4 * a + b] = -std::sin(rpy[axis]);
    return pose;
  };
  Pose pose = turn(2) * turn(1) * turn(0);
  for (std::size_t axis = 0; axis < 3; ++axis) pose.matrix[4 * axis + 3] = xyz[axis];
  return pose;
}

std::array<double, 3> Pose::rpy() const {
  const auto& m = matrix;
  const double level = std::hypot(m[0], m[4]);
  const double pitch = std::atan2(0.0 - m[8], level);
  // Straight up or down, roll and yaw turn about one axis.
  if (level < 1e-8) return {0, pitch, std::atan2(0.0 - m[1], m[5])};
  return {std::atan2(m[9], m[10]), pitch, std::atan2(m[4], m[0])};
}

std::array<double, 4> Pose::quaternion() const {
  const auto& m = matrix;
  // Row i is the quaternion times four times its own part i. The longest is the most exact.
  const std::array<std::array<double, 4>, 4> rows = {
      {{1 + m[0] - m[5] - m[10], m[1] + m[4], m[2] + m[8], m[9] - m[6]},
       {m[1] + m[4], 1 - m[0] + m[5] - m[10], m[6] + m[9], m[2] - m[8]},
       {m[2] + m[8], m[6] + m[9], 1 - m[0] - m[5] + m[10], m[4] - m[1]},
       {m[9] - m[6], m[2] - m[8], m[4] - m[1], 1 + m[0] + m[5] + m[10]}}};
  std::size_t longest = 0;
  for (std::size_t i = 1; i < 4; ++i) longest = rows[i][i] > rows[longest][longest] ? i : longest;
  std::array<double, 4> q = rows[longest];
  const double length = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  const double scale = (q[3] < 0 ? -1 : 1) / length;
  for (double& part : q) part = part * scale + 0.0;
  return q;
}

Pose Pose::inverse() const {
  Pose back;
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) {
      back.matrix[4 * i + j] = matrix[4 * j + i];
      back.matrix[4 * i + 3] -= matrix[4 * j + i] * matrix[4 * j + 3];
    }
  }
  return back;
}

Pose operator*(const Pose& a, const Pose& b) {
  Pose both = {{}};
  for (std::size_t i = 0; i < 16; ++i) {
    for (std::size_t k = 0; k < 4; ++k)
      both.matrix[i] += a.matrix[i / 4 * 4 + k] * b.matrix[4 * k + i % 4];
  }
  return both;
}

std::array<double, 3> operator*(const Pose& pose, const std::array<double, 3>& point) {
  std::array<double, 3> moved = pose.translation();
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) moved[i] += pose.matrix[4 * i + j] * point[j];
  }
  return moved;
}

}  // namespace cistern
