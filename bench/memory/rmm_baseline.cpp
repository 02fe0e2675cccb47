#include <fmt/core.h>

#include <rmm/mr/cuda_memory_resource.hpp>
#include <rmm/mr/pool_memory_resource.hpp>
#include <rmm/version_config.hpp>

#include "memory/trace.hpp"

namespace cistern::bench {

std::optional<Contender> rmm_baseline() {
  constexpr std::size_t kInitialBytes = std::size_t{2} << 30;  // No trace makes it grow.
  constexpr std::size_t kAlignment = rmm::CUDA_ALLOCATION_ALIGNMENT;
  const auto pool = std::make_shared<rmm::mr::pool_memory_resource>(rmm::mr::cuda_memory_resource(),
                                                                    kInitialBytes);
  const auto play = [pool](const Trace& trace, StreamRef stream) {
    const cuda::stream_ref native(static_cast<cudaStream_t>(stream.native()));
    play_pointers(
        trace, [&](std::size_t size) { return pool->allocate(native, size, kAlignment); },
        [&](void* data, std::size_t size) { pool->deallocate(native, data, size, kAlignment); });
  };
  return Contender{fmt::format("RMM {}.{}", RMM_VERSION_MAJOR, RMM_VERSION_MINOR), play};
}

}  // namespace cistern::bench
