#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "core/cuda/runtime.hpp"

namespace cistern::detail::cuda {

/// The blocks of `threads` that cover `items`.
__host__ __device__ constexpr std::size_t blocks_for(std::size_t items, std::size_t threads) {
  return (items + threads - 1) / threads;
}

/// Queues a kernel on the current GPU. Unlike `<<<>>>` with `cudaGetLastError`, it never blames
/// the launch for an error that the caller's own CUDA code left behind.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t blocks, unsigned threads, StreamRef stream,
            const Arguments&... arguments) {
  cudaLaunchConfig_t config = {};
  config.gridDim = static_cast<unsigned>(blocks);
  config.blockDim = threads;
  config.stream = native(stream);
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

}  // namespace cistern::detail::cuda
