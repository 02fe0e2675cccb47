#pragma once

#include <cuda_runtime_api.h>

#include "cistern/core/stream.hpp"

namespace cistern::detail::cuda {

/// Throws `OutOfMemory` or `DeviceError` unless `status` is success.
void check(cudaError_t status, const char* operation);

/// Makes a GPU current for this thread, and restores the caller's choice afterwards.
class DeviceScope {
 public:
  explicit DeviceScope(Device device);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = 0;
  bool changed_ = false;
};

inline cudaStream_t native(StreamRef stream) { return static_cast<cudaStream_t>(stream.native()); }

/// The properties of a GPU, read once.
const cudaDeviceProp& properties(Device device);

}  // namespace cistern::detail::cuda
