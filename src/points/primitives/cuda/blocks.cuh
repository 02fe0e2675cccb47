#pragma once

#include <algorithm>
#include <cstddef>

#include "core/cuda/launch.cuh"
#include "core/cuda/warp.cuh"

namespace cistern::detail::primitive {

inline constexpr unsigned kBlockThreads = 256;

/// Enough to fill the largest GPU. Kernels that stop at this many loop over their work.
inline constexpr unsigned kMaxBlocks = 1024;

/// At least one, since every primitive has a result to write.
inline unsigned blocks_for(std::size_t threads) {
  return std::max(static_cast<unsigned>(cuda::blocks_for(threads, kBlockThreads)), 1U);
}

inline unsigned looping_blocks_for(std::size_t items) {
  return std::min(blocks_for(items), kMaxBlocks);
}

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * kBlockThreads + threadIdx.x;
}

__device__ inline std::size_t thread_count() { return std::size_t{gridDim.x} * kBlockThreads; }

/// Queues the zeroing of one object. The stream's GPU must be current.
template <class T>
void clear(T* object, StreamRef stream) {
  cuda::check(cudaMemsetAsync(object, 0, sizeof(T), cuda::native(stream)), "clearing scratch");
}

}  // namespace cistern::detail::primitive
