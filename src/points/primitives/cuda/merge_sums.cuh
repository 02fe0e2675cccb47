#pragma once

#include <cstdint>

#include "points/primitives/cuda/blocks.cuh"
#include "points/voxel_sums.hpp"

namespace cistern::detail::primitive {

template <class Integer>
__device__ Integer sum_over_warp(Integer value) {
  return cooperative_groups::reduce(cuda::this_warp(), value, cooperative_groups::plus<Integer>());
}

/// Every thread of the warp calls it, with fewer than `kPointsBeforeWrap` points between them.
__device__ inline void merge_over_warp(VoxelSums& sums) {
  sums.count = sum_over_warp(sums.count);
#pragma unroll
  for (std::size_t i = 0; i < 3; ++i) sums.first[i] = sum_over_warp(sums.first[i]);
#pragma unroll
  for (std::size_t i = 0; i < 6; ++i) sums.second[i].low = sum_over_warp(sums.second[i].low);
}

/// Adds modulo 2^64, and returns the sum as it was before.
template <class Integer>
__device__ Integer fetch_add(Integer& sum, Integer term) {
  using Word = unsigned long long;
  static_assert(sizeof(Integer) == sizeof(Word));
  return static_cast<Integer>(atomicAdd(reinterpret_cast<Word*>(&sum), static_cast<Word>(term)));
}

/// `part` has fewer than `kPointsBeforeWrap` points.
__device__ inline void merge_atomically(VoxelSums& total, const VoxelSums& part) {
  fetch_add(total.count, part.count);
#pragma unroll
  for (std::size_t i = 0; i < 3; ++i) fetch_add(total.first[i], part.first[i]);
  // All six are sent before any answer is needed, so that their round trips overlap.
  std::int64_t before[6];
#pragma unroll
  for (std::size_t i = 0; i < 6; ++i)
    before[i] = fetch_add(total.second[i].low, part.second[i].low);
#pragma unroll
  for (std::size_t i = 0; i < 6; ++i) {
    const std::int64_t wrap = WideSum::wrap_of(before[i], part.second[i].low);
    if (wrap != 0) fetch_add(total.second[i].wraps, wrap);
  }
}

}  // namespace cistern::detail::primitive
