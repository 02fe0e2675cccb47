#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <thread>

#include "support/backends.hpp"

namespace cistern::test {

inline cudaStream_t native(StreamRef stream) { return static_cast<cudaStream_t>(stream.native()); }

/// Delays a stream's later work for long enough that unordered work would overtake it.
inline void dawdle(StreamRef stream) {
  stream.submit([] { std::this_thread::sleep_for(std::chrono::milliseconds(100)); });
}

}  // namespace cistern::test

/// Tests are named `Suite.Test/cuda`.
#define CISTERN_ON_CUDA(Suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(cistern::DeviceKind::Cuda), \
                           cistern::test::backend_name)
