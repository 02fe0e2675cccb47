#pragma once

#include "cistern/core/host_device.hpp"
#include "cistern/points/voxel_grid_options.hpp"

namespace cistern::detail {

/// Whether a coordinate, already multiplied by 1 / leaf, is finite and has a 32-bit index.
CISTERN_HOST_DEVICE bool has_index(double scaled) { return scaled >= -0x1p31 && scaled < 0x1p31; }

/// How a grid's convention finds the voxel of a coordinate.
struct IndexRule {
  IndexRule() = default;
  IndexRule(double leaf, Convention convention)
      : inverse_leaf(1.0 / leaf),
        float_inverse_leaf(1.0F / static_cast<float>(leaf)),
        in_float(convention != Convention::Cistern) {}

  /// The number whose floor is the index.
  CISTERN_HOST_DEVICE double scale(double coordinate) const {
    const double exact = coordinate * inverse_leaf;
    if (!in_float || !has_index(exact)) return exact;
    return static_cast<float>(coordinate) * float_inverse_leaf;
  }

  double inverse_leaf = 1;
  float float_inverse_leaf = 1;
  bool in_float = false;
};

}  // namespace cistern::detail
