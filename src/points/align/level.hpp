#pragma once

#include <array>
#include <cstdint>

#include "cistern/points/grid_view.hpp"
#include "points/align/float_math.hpp"

// The map at one leaf, as the search reads it. Lengths are in leaves and count from a voxel's
// corner, so float32 serves at any distance from the origin.

namespace cistern::detail::align {

struct alignas(16) Gaussian {
  Vector mean;
  Symmetric inverse;
  float least_variance;
};

/// The kept voxels among a cell and the six that share a face with it.
struct alignas(32) Neighbourhood {
  static constexpr std::uint32_t kMaxVoxels = 1U << 28;

  /// By side: its own, -x, +x, -y, +y, -z, +z.
  CISTERN_HOST_DEVICE static int step(std::uint32_t side, std::uint32_t axis) {
    return static_cast<int>(side == 2 * axis + 2) - static_cast<int>(side == 2 * axis + 1);
  }

  std::uint32_t count;
  std::array<std::uint32_t, 7>
      entries;  ///< Eight times a voxel's place, plus its side; then zeros.
};

struct Level {
  /// Null if no kept voxel is that near.
  CISTERN_HOST_DEVICE const Neighbourhood* find(const std::array<std::int32_t, 3>& cell) const {
    for (std::uint32_t at = hash_index(cell[0], cell[1], cell[2]);; ++at) {
      const IndexSlot slot = slots[at & mask];
      if (slot.voxel < 0) return nullptr;
      if (slot.x == cell[0] && slot.y == cell[1] && slot.z == cell[2]) {
        return &neighbourhoods[slot.voxel];
      }
    }
  }

  const IndexSlot* slots;
  const Neighbourhood* neighbourhoods;
  const Gaussian* gaussians;
  const Gaussian* unblurred;  ///< For the verdict: the same, less what a convention has added.
  std::uint32_t mask;
  float sharpness;  ///< A point scores `height * exp(-sharpness * m / 2)` at Mahalanobis square m.
  double height;
  double leaf;
  double inverse_leaf;
};

inline constexpr std::size_t kMaxLevels = 7;

}  // namespace cistern::detail::align
