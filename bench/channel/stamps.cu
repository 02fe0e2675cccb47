#include <cuda_runtime.h>

#include "channel/stamps.hpp"
#include "cistern/core/error.hpp"

namespace cistern::bench {
namespace {

constexpr unsigned kThreads = 16;

__device__ std::size_t own_word(std::size_t words) {
  return threadIdx.x < kThreads / 2 ? threadIdx.x : words - kThreads + threadIdx.x;
}

__global__ void write_words(std::uint32_t* frame, std::size_t words, std::uint32_t value) {
  frame[own_word(words)] = value + threadIdx.x;
}

__global__ void check_words(const std::uint32_t* frame, std::size_t words, std::uint32_t value,
                            std::uint32_t* matches) {
  const int right = __syncthreads_and(frame[own_word(words)] == value + threadIdx.x);
  if (right != 0 && threadIdx.x == 0) ++*matches;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw DeviceError("CUDA reports: ", cudaGetErrorString(status));
}

}  // namespace

void use_gpu(int index) { check(cudaSetDevice(index)); }

void write_stamp(void* frame, std::size_t frame_bytes, std::uint32_t value, void* stream) {
  write_words<<<1, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(
      static_cast<std::uint32_t*>(frame), frame_bytes / sizeof(value), value);
}

void check_stamp(const void* frame, std::size_t frame_bytes, std::uint32_t value,
                 std::uint32_t* matches, void* stream) {
  check_words<<<1, kThreads, 0, static_cast<cudaStream_t>(stream)>>>(
      static_cast<const std::uint32_t*>(frame), frame_bytes / sizeof(value), value, matches);
}

void synchronize(void* stream) { check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream))); }

}  // namespace cistern::bench
