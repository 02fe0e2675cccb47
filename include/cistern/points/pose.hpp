#pragma once

#include <array>

namespace cistern {

/// A rigid motion, `R x + t`.
struct Pose {
  /// `R` is `Rz(yaw) Ry(pitch) Rx(roll)`, in radians, as in ROS.
  static Pose from_xyz_rpy(const std::array<double, 3>& xyz, const std::array<double, 3>& rpy = {});

  std::array<double, 3> translation() const { return {matrix[3], matrix[7], matrix[11]}; }
  std::array<double, 3> rpy() const;

  /// x, y, z and w, which is not negative.
  std::array<double, 4> quaternion() const;

  Pose inverse() const;

  /// 4 x 4, by rows.
  std::array<double, 16> matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

  friend bool operator==(const Pose&, const Pose&) = default;
};

/// First `b`, then `a`.
Pose operator*(const Pose& a, const Pose& b);
std::array<double, 3> operator*(const Pose& pose, const std::array<double, 3>& point);

}  // namespace cistern
