#pragma once

#include <memory>

#include "core/cuda/runtime.hpp"
#include "core/stream_state.hpp"

namespace cistern::detail::cuda {

/// A stream over `native`, which it destroys at its end unless it is `foreign`.
std::shared_ptr<StreamState> make_cuda_stream(Device device, cudaStream_t native, bool foreign);

}  // namespace cistern::detail::cuda
