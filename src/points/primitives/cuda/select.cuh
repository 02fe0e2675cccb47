// Numbers the chosen items of a list in order, where only the device knows the list's length.
// Each block takes one stretch: a first kernel counts its choices, and a second adds up the
// counts of the stretches before and hands out the numbers.
//
// A `Selection` has:
//   size()                       the number of items
//   chosen(item)                 called in both kernels, with the same answer
//   place(item, chosen, earlier) called for every item, with the number chosen before it
//   finish(total)                called once, after every `chosen` of the first kernel

#pragma once

#include <cstdint>

#include "points/primitives/cuda/blocks.cuh"
#include "points/primitives/scratch.hpp"

namespace cistern::detail::primitive {

inline constexpr std::size_t kSelectScratchBytes = Scratch::bytes_for<std::uint32_t>(kMaxBlocks);

struct Stretch {
  std::size_t begin;
  std::size_t end;
};

/// This block's share of the items. For the last blocks it may begin past its end.
__device__ inline Stretch own_stretch(std::size_t size) {
  const std::size_t length = (size + thread_count() - 1) / thread_count() * kBlockThreads;
  const std::size_t begin = blockIdx.x * length;
  return {begin, begin + length < size ? begin + length : size};
}

struct BlockSums {
  std::size_t earlier;  ///< Over the threads before this one.
  std::size_t total;
};

/// Every thread of the block calls it. The values of one warp must sum to less than 2^32.
__device__ inline BlockSums block_sums(std::uint32_t value) {
  __shared__ std::uint32_t warp_totals[kBlockThreads / cuda::kWarpSize];
  const unsigned lane = threadIdx.x % cuda::kWarpSize;
  const unsigned own_warp = threadIdx.x / cuda::kWarpSize;
  const std::uint32_t running = cooperative_groups::inclusive_scan(cuda::this_warp(), value);
  if (lane == cuda::kWarpSize - 1) warp_totals[own_warp] = running;
  __syncthreads();
  BlockSums sums = {running - value, 0};
  for (unsigned warp = 0; warp < kBlockThreads / cuda::kWarpSize; ++warp) {
    if (warp < own_warp) sums.earlier += warp_totals[warp];
    sums.total += warp_totals[warp];
  }
  __syncthreads();  // The next call overwrites the totals.
  return sums;
}

template <class Selection>
__global__ void __launch_bounds__(kBlockThreads)
    count_chosen(Selection selection, std::uint32_t* counts) {
  const Stretch stretch = own_stretch(selection.size());
  std::uint32_t count = 0;
  for (std::size_t item = stretch.begin + threadIdx.x; item < stretch.end; item += kBlockThreads) {
    if (selection.chosen(item)) ++count;
  }
  const BlockSums sums = block_sums(count);
  if (threadIdx.x == 0) counts[blockIdx.x] = static_cast<std::uint32_t>(sums.total);
}

template <class Selection>
__global__ void __launch_bounds__(kBlockThreads)
    place_chosen(Selection selection, std::uint32_t* counts) {
  std::uint32_t share = 0;
  for (unsigned block = threadIdx.x; block < blockIdx.x; block += kBlockThreads) {
    share += counts[block];
  }
  std::size_t earlier = block_sums(share).total;

  const Stretch stretch = own_stretch(selection.size());
  for (std::size_t first = stretch.begin; first < stretch.end; first += kBlockThreads) {
    const std::size_t item = first + threadIdx.x;
    const bool chosen = item < stretch.end && selection.chosen(item);
    const BlockSums sums = block_sums(chosen ? 1 : 0);
    if (item < stretch.end) selection.place(item, chosen, earlier + sums.earlier);
    earlier += sums.total;
  }
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) selection.finish(earlier);
}

/// Queues both kernels, for at most `max_size` items.
template <class Selection>
void select_in_order(const Selection& selection, std::size_t max_size, Scratch scratch,
                     StreamRef stream) {
  auto* counts = scratch.take<std::uint32_t>(kMaxBlocks);
  const unsigned blocks = looping_blocks_for(max_size);
  cuda::launch(count_chosen<Selection>, blocks, kBlockThreads, stream, selection, counts);
  cuda::launch(place_chosen<Selection>, blocks, kBlockThreads, stream, selection, counts);
}

}  // namespace cistern::detail::primitive
