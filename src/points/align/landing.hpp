#pragma once

#include "points/align/pass.hpp"

namespace cistern::detail::align {

/// The range, in metres, beyond which a point weighs no more.
inline constexpr float kMostWeight = 50;

/// Where a point of the scan falls in the map.
struct Landing {
  /// From the mean of the voxel that an entry of `near` names.
  CISTERN_HOST_DEVICE Vector offset_from(const Gaussian& voxel, std::uint32_t entry) const {
    Vector offset;
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      offset[axis] = within[axis] - static_cast<float>(Neighbourhood::step(entry % 8, axis)) -
                     voxel.mean[axis];
    }
    return offset;
  }

  const Neighbourhood* near = nullptr;  ///< Null leaves all but `used` at zero.
  float used = 0;
  float weight = 0;
  Vector arm{};     ///< From the pivot.
  Vector within{};  ///< From the corner of its cell.
};

/// For point `k` of the pass's sample.
CISTERN_HOST_DEVICE Landing land(const Scan& scan, const Pass& pass, std::uint32_t k) {
  if (k >= pass.sample.size) return {};
  const Point point = scan.points.wide_point(pass.sample.point(k));
  if (!scan.uses(point)) return {};
  const Vector own = {static_cast<float>(point[0] - pass.pivot[0]),
                      static_cast<float>(point[1] - pass.pivot[1]),
                      static_cast<float>(point[2] - pass.pivot[2])};
  Vector arm;
  Vector within;
  std::array<std::int32_t, 3> cell;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float* row = &pass.rotation[3 * axis];
    arm[axis] = dot(own, {row[0], row[1], row[2]});
    const float place = arm[axis] + pass.within[axis];
    if (!(std::fabs(place) < 0x1p22F)) return {.used = 1};  // Beyond that, float32 cannot place it.
    const int truncated = static_cast<int>(place);
    const int whole = truncated - static_cast<int>(static_cast<float>(truncated) > place);
    within[axis] = place - static_cast<float>(whole);
    const std::int64_t wide = pass.cell[axis] + whole;
    cell[axis] = static_cast<std::int32_t>(wide);
    if (cell[axis] != wide) return {.used = 1};
  }
  const Neighbourhood* near = pass.level.find(cell);
  if (near == nullptr) return {.used = 1};
  if (pass.purpose == Purpose::Measure) return {near, 1, 1, arm, within};

  const Vector ray = {static_cast<float>(point[0]), static_cast<float>(point[1]),
                      static_cast<float>(point[2])};
  const float range = std::sqrt(dot(ray, ray));
  return {near, 1, range < kMostWeight ? range : kMostWeight, arm, within};
}

}  // namespace cistern::detail::align
