#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "cistern/points/voxel_grid.hpp"
#include "core/cuda/warp.cuh"
#include "points/cuda/voxel_table.hpp"

// Bounds are six maxima: of -x, -y, -z, x, y and z. Each is kept as an unsigned integer that
// orders as the number does and is above zero, so `atomicMax` on cleared memory finds them all.

namespace cistern::detail::cuda {

template <class Real>
using Ordered = std::conditional_t<sizeof(Real) == 4, std::uint32_t, Word>;

template <class Real>
inline constexpr Ordered<Real> kSignBit = Ordered<Real>{1} << (8 * sizeof(Real) - 1);

template <class Real>
__device__ Ordered<Real> to_ordered(Real value) {
  Ordered<Real> bits;
  memcpy(&bits, &value, sizeof bits);
  return (bits & kSignBit<Real>) != 0 ? ~bits : bits | kSignBit<Real>;
}

template <class Real>
__device__ Real from_ordered(Ordered<Real> ordered) {
  const Ordered<Real> bits = (ordered & kSignBit<Real>) != 0 ? ordered ^ kSignBit<Real> : ~ordered;
  Real value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/// Widens a block's bounds by the used points of a warp, all of whose threads call it.
template <class Real>
__device__ void widen(std::array<Ordered<Real>, 6>& bounds, const std::array<Real, 3>& point,
                      bool used) {
  namespace cg = cooperative_groups;
  const Warp warp = this_warp();
  Ordered<Real> own = 0;
  for (unsigned side = 0; side < 6; ++side) {
    const Ordered<Real> value = used ? to_ordered(side < 3 ? -point[side] : point[side - 3]) : 0;
    const Ordered<Real> largest = cg::reduce(warp, value, cg::greater<Ordered<Real>>());
    if (warp.thread_rank() == side) own = largest;
  }
  if (warp.thread_rank() < 6) atomicMax(&bounds[warp.thread_rank()], own);
}

/// Widens one side of a build's bounds by that of a block.
template <class Real>
__device__ void widen(Word& bound, Ordered<Real> block_bound) {
  if (block_bound != 0) atomicMax(&bound, to_ordered<double>(from_ordered<Real>(block_bound)));
}

__device__ inline GridSummary summary_of(const Tally& tally, std::uint64_t points) {
  GridSummary summary = {points, points - tally.used - tally.out_of_range, tally.occupied,
                         tally.sparse, tally.kept};
  summary.out_of_range = tally.out_of_range;
  for (unsigned axis = 0; axis < 3 && tally.used != 0; ++axis) {
    // Written so that a zero comes out positive.
    summary.min[axis] = 0.0 - from_ordered<double>(tally.bounds[axis]);
    summary.max[axis] = 0.0 + from_ordered<double>(tally.bounds[3 + axis]);
  }
  return summary;
}

}  // namespace cistern::detail::cuda
