#pragma once

#include <cstddef>
#include <cstdint>

// Plain CUDA, which both contenders call. `stream` is a `cudaStream_t`.
namespace cistern::bench {

/// Makes a GPU this thread's, for the calls below.
void use_gpu(int index);

/// Queues a kernel that writes `value` into the first and the last 32 bytes of a frame.
void write_stamp(void* frame, std::size_t frame_bytes, std::uint32_t value, void* stream);

/// Queues a kernel that adds 1 to `*matches` if all of those bytes are right.
void check_stamp(const void* frame, std::size_t frame_bytes, std::uint32_t value,
                 std::uint32_t* matches, void* stream);

void synchronize(void* stream);

}  // namespace cistern::bench
