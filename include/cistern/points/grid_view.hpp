#pragma once

#include <cmath>
#include <cstdint>

#include "cistern/points/index_rule.hpp"
#include "cistern/points/voxel.hpp"

namespace cistern {

namespace detail {

/// An entry of a hash table with linear probing.
struct alignas(16) IndexSlot {
  std::int32_t x, y, z;
  std::int32_t voxel;  ///< Negative if the slot is empty.
};

CISTERN_HOST_DEVICE std::uint32_t hash_index(std::int32_t x, std::int32_t y, std::int32_t z) {
  std::uint32_t mixed = static_cast<std::uint32_t>(x) * 0x9E37'79B1U +
                        static_cast<std::uint32_t>(y) * 0x85EB'CA77U +
                        static_cast<std::uint32_t>(z) * 0xC2B2'AE3DU;
  mixed = (mixed ^ (mixed >> 15)) * 0x2C1B'3C6DU;
  return mixed ^ (mixed >> 14);
}

}  // namespace detail

/// Finds the kept voxels of a resident grid, in a CUDA kernel or a CPU task of yours. Pass it by
/// value. It is valid until the grid's next build.
class GridView {
 public:
  static constexpr std::int32_t kNone = -1;

  /// The place in `resident_voxels()` of the voxel with this index, or `kNone`.
  CISTERN_HOST_DEVICE std::int32_t find(std::int32_t ix, std::int32_t iy, std::int32_t iz) const {
    for (std::uint32_t at = detail::hash_index(ix, iy, iz);; ++at) {
      const detail::IndexSlot slot = slots_[at & mask_];
      if (slot.voxel < 0 || (slot.x == ix && slot.y == iy && slot.z == iz)) return slot.voxel;
    }
  }

  /// Likewise for the voxel that a point falls in, or the one that is `dx`, `dy` and `dz` from it.
  /// A point that a build would skip has none.
  CISTERN_HOST_DEVICE std::int32_t find_at(double x, double y, double z, int dx = 0, int dy = 0,
                                           int dz = 0) const {
    std::int32_t ix = 0;
    std::int32_t iy = 0;
    std::int32_t iz = 0;
    return index(x, dx, ix) && index(y, dy, iy) && index(z, dz, iz) ? find(ix, iy, iz) : kNone;
  }

  CISTERN_HOST_DEVICE const Voxel& operator[](std::int32_t place) const { return voxels_[place]; }

 private:
  friend class VoxelGrid;

  GridView(const Voxel* voxels, const detail::IndexSlot* slots, std::uint32_t mask,
           const detail::IndexRule& rule)
      : voxels_(voxels), slots_(slots), mask_(mask), rule_(rule) {}

  CISTERN_HOST_DEVICE bool index(double coordinate, int step, std::int32_t& found) const {
    const double own = std::floor(rule_.scale(coordinate));
    if (!detail::has_index(own) || !detail::has_index(own + step)) return false;
    found = static_cast<std::int32_t>(own + step);
    return true;
  }

  const Voxel* voxels_;
  const detail::IndexSlot* slots_;
  std::uint32_t mask_;
  detail::IndexRule rule_;
};

}  // namespace cistern
