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

template <class Real>
CISTERN_HOST_DEVICE Located locate(const std::array<Real, 3>& position, double inverse_leaf) {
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

/// As above, under any convention.
template <class Real>
CISTERN_HOST_DEVICE Located locate(const std::array<Real, 3>& position, const IndexRule& rule) {
  Located located{true};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!has_index(rule.scale(position[axis]))) return {};
    const Quantized quantized = quantize(position[axis], rule);
    located.index[axis] = quantized.index;
    located.offset[axis] = quantized.offset;
  }
  return located;
}

CISTERN_HOST_DEVICE Located locate(const PointSource& source, std::size_t point,
                                   double inverse_leaf) {
  return source.dtype == DType::Float32 ? locate(source.point<float>(point), inverse_leaf)
                                        : locate(source.point<double>(point), inverse_leaf);
}

}  // namespace cistern::detail
