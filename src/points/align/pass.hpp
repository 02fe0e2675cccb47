#pragma once

#include "points/align/level.hpp"
#include "points/align/rigid.hpp"
#include "points/align/scan.hpp"

namespace cistern::detail::align {

enum class Purpose : std::uint8_t {
  /// Each point weighs as much as its range. Otherwise the dense rings around the sensor, which
  /// look the same wherever it stands, outvote the far surfaces that tell where it is.
  Descend,
  Measure,  ///< All points weigh the same, as in NDT's usual score.
  Judge,
};

/// One pass over the scan.
struct Pass {
  CISTERN_HOST_DEVICE void place(const Rigid& pose) {
    for (std::size_t i = 0; i < 9; ++i)
      rotation[i] = static_cast<float>(pose.rotation[i] * level.inverse_leaf);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double scaled = pose.pivot[axis] * level.inverse_leaf;
      const double whole = std::floor(scaled);
      // So far out, no point can reach a voxel.
      cell[axis] =
          std::fabs(whole) < 0x1p40 ? static_cast<std::int64_t>(whole) : std::int64_t{1} << 40;
      within[axis] = static_cast<float>(scaled - whole);
    }
  }

  Level level;
  Sample sample;
  Purpose purpose;
  Point pivot;                       ///< In the scan.
  std::array<float, 9> rotation;     ///< Over the leaf.
  std::array<std::int64_t, 3> cell;  ///< The pivot's.
  Vector within;
};

}  // namespace cistern::detail::align
