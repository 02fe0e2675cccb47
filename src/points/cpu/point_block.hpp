#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace cistern::detail::cpu {

/// Points go through each step in blocks, which stay in the first-level cache.
inline constexpr std::size_t kBlockPoints = 256;

/// Kernels treat x, y, z, x, y, z... as one flat list. In steps of this many coordinates, a lane
/// always meets the same axis, at every vector width.
inline constexpr std::size_t kLanes = 48;

/// The coordinates of a block, rounded up to whole steps with some to spare.
inline constexpr std::size_t kBlockCoordinates = (3 * kBlockPoints / kLanes + 1) * kLanes;

/// Quantised points. Axis `a` of point `i` is at `3 * i + a`.
struct PointBlock {
  alignas(64) std::array<std::int32_t, kBlockCoordinates> indices;
  alignas(64) std::array<std::int32_t, kBlockCoordinates> offsets;
  std::size_t size;
  std::size_t out_of_range;  ///< Points that the range left out.

  /// The last of `size` points, which lie outside their voxels.
  std::size_t strays;
};

/// The bounds of coordinates, lane by lane: lane `i` belongs to axis `i % 3`.
template <class Real>
struct LaneBounds {
  LaneBounds() {
    min.fill(std::numeric_limits<Real>::infinity());
    max.fill(-std::numeric_limits<Real>::infinity());
  }

  [[gnu::always_inline]] void include(std::size_t lane, Real low, Real high) {
    min[lane] = low < min[lane] ? low : min[lane];
    max[lane] = high > max[lane] ? high : max[lane];
  }

  std::array<Real, kLanes> min;
  std::array<Real, kLanes> max;
};

}  // namespace cistern::detail::cpu
