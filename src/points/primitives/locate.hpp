#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "points/point_source.hpp"
#include "points/quantize.hpp"

namespace cistern::detail {

/// A point as its voxel and its offset from that voxel's centre.
struct Located {
  bool valid = false;  ///< False for a point that the grid skips.
  std::array<std::int32_t, 3> index{};
  std::array<std::int32_t, 3> offset{};
};

CISTERN_HOST_DEVICE Located locate(const PointSource& source, std::size_t point,
                                   double inverse_leaf) {
  // All three are read before any is tested, so that their loads overlap.
  std::array<double, 3> position{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position[axis] = source.dtype == DType::Float32 ? source.coordinate<float>(point, axis)
                                                    : source.coordinate<double>(point, axis);
  }
  Located located{true};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double scaled = position[axis] * inverse_leaf;
    if (!has_index(scaled)) return {};
    const Quantized quantized = quantize(scaled);
    located.index[axis] = quantized.index;
    located.offset[axis] = quantized.offset;
  }
  return located;
}

}  // namespace cistern::detail
