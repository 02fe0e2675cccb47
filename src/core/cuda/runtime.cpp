#include "core/cuda/runtime.hpp"

#include <map>
#include <mutex>

#include "cistern/core/error.hpp"

namespace cistern::detail::cuda {

void check(cudaError_t status, const char* operation) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Reported here, so the caller's next check must not find it again.
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(operation, ": the GPU is out of memory; release buffers or trim pools");
  }
  throw DeviceError(operation, ": CUDA reports ", cudaGetErrorName(status), " (",
                    cudaGetErrorString(status), ")");
}

DeviceScope::DeviceScope(Device device) {
  check(cudaGetDevice(&previous_), "select a GPU");
  changed_ = previous_ != device.index();
  if (changed_) check(cudaSetDevice(device.index()), "select a GPU");
}

DeviceScope::~DeviceScope() {
  if (changed_) cudaSetDevice(previous_);
}

const cudaDeviceProp& properties(Device device) {
  static std::mutex mutex;
  static std::map<int, cudaDeviceProp> known;
  const std::lock_guard lock(mutex);
  if (!known.contains(device.index())) {
    cudaDeviceProp read{};
    check(cudaGetDeviceProperties(&read, device.index()), "read a GPU's properties");
    known.emplace(device.index(), read);
  }
  return known.at(device.index());
}

}  // namespace cistern::detail::cuda
