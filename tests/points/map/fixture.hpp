#pragma once

#include <cmath>
#include <numbers>

#include "cistern/points/aligner.hpp"
#include "cistern/points/voxel_map_builder.hpp"
#include "lidar.hpp"
#include "points/builder/fixture.hpp"

namespace cistern::test {

inline constexpr double kDegree = std::numbers::pi / 180;

class MapTest : public BuilderTest {
 protected:
  template <class Real>
  VoxelMap map_of(const Points<Real>& points, const VoxelGridOptions& options = {}) {
    VoxelMapBuilder builder(device(), options);
    builder.add(as_points(points), stream());
    return builder.finish();
  }
};

/// One point in each of `count` voxels, from voxel `first` on.
inline Points<float> lattice(std::size_t first, std::size_t count, float within = 0.5F) {
  Points<float> points(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t voxel = first + i;
    points[i] = {static_cast<float>(voxel % 700) + within, static_cast<float>(voxel / 700 % 4096),
                 within};
  }
  return points;
}

inline Points<double> moved(const Pose& pose, Points<double> points) {
  for (auto& point : points) point = pose * point;
  return points;
}

/// What a sensor at `pose` sees, in its own frame.
inline Points<double> simulate(const simulator::Scene& world, const Pose& pose) {
  std::vector<simulator::Return> returns(simulator::kMaxReturns);
  returns.resize(simulator::scan(world, pose.translation(), returns));
  Points<double> points(returns.size());
  std::ranges::transform(returns, points.begin(), [](const simulator::Return& hit) {
    return std::array<double, 3>{hit.position[0], hit.position[1], hit.position[2]};
  });
  return moved(pose.inverse() * Pose::from_xyz_rpy(pose.translation()), points);
}

/// Scans from three places along x, in the frame of the world.
inline Points<double> survey(const simulator::Scene& world) {
  Points<double> points;
  for (const double x : {-5.0, 0.0, 5.0}) {
    const Pose pose = Pose::from_xyz_rpy({x, x / 15, 1.8});
    const Points<double> scan = moved(pose, simulate(world, pose));
    points.insert(points.end(), scan.begin(), scan.end());
  }
  return points;
}

inline double metres_between(const Pose& a, const Pose& b) {
  const auto [x, y, z] = (a.inverse() * b).translation();
  return std::hypot(x, y, z);
}

inline double degrees_between(const Pose& a, const Pose& b) {
  const auto [x, y, z, w] = (a.inverse() * b).quaternion();
  return 2 * std::atan2(std::hypot(x, y, z), w) / kDegree;
}

}  // namespace cistern::test
