#pragma once

#include <array>
#include <cmath>

#include "cistern/core/host_device.hpp"

namespace cistern::detail::align {

using Twist = std::array<double, 6>;  ///< A shift, then a turn about the pivot, in map axes.

/// Where the scan lies: its rotation, and the place of its pivot in the map.
struct Rigid {
  std::array<double, 9> rotation;  ///< By rows.
  std::array<double, 3> pivot;
};

/// Turns by Cayley's form, which agrees with the exponential to second order and needs no sine, so
/// that every backend gets the same bits.
CISTERN_HOST_DEVICE Rigid moved(const Rigid& from, const Twist& twist, double shift_unit) {
  const double x = 0.5 * twist[3];
  const double y = 0.5 * twist[4];
  const double z = 0.5 * twist[5];
  const double s = 2.0 / (1.0 + x * x + y * y + z * z);
  const std::array<double, 9> turn = {
      1 - s * (y * y + z * z), s * (x * y - z),         s * (x * z + y),
      s * (x * y + z),         1 - s * (x * x + z * z), s * (y * z - x),
      s * (x * z - y),         s * (y * z + x),         1 - s * (x * x + y * y)};
  Rigid to;
  for (std::size_t i = 0; i < 3; ++i) {
    to.pivot[i] = from.pivot[i] + shift_unit * twist[i];
    for (std::size_t j = 0; j < 3; ++j) {
      to.rotation[3 * i + j] = turn[3 * i] * from.rotation[j] +
                               turn[3 * i + 1] * from.rotation[3 + j] +
                               turn[3 * i + 2] * from.rotation[6 + j];
    }
  }
  return to;
}

}  // namespace cistern::detail::align
