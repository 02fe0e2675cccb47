#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cistern::detail::cuda {

inline constexpr unsigned kWarpSize = 32;

using Warp = cooperative_groups::thread_block_tile<kWarpSize, cooperative_groups::thread_block>;

__device__ inline Warp this_warp() {
  return cooperative_groups::tiled_partition<kWarpSize>(cooperative_groups::this_thread_block());
}

/// Adds `amount` to a counter and returns the end of this thread's share, with one atomic for the
/// warp, all of whose threads call it.
__device__ inline unsigned reserve(unsigned& counter, unsigned amount) {
  const Warp warp = this_warp();
  const unsigned end = cooperative_groups::inclusive_scan(warp, amount);
  unsigned start = 0;
  if (warp.thread_rank() == kWarpSize - 1) start = atomicAdd(&counter, end);
  return warp.shfl(start, kWarpSize - 1) + end;
}

}  // namespace cistern::detail::cuda
