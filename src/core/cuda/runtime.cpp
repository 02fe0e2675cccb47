#include "core/cuda/runtime.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "cistern/core/error.hpp"
#include "core/backend.hpp"
#include "core/cuda/driver.hpp"
#include "os/threads.hpp"

namespace cistern::detail::cuda {
namespace {

/// Never released, so two threads that open it at once do no harm.
CUcontext primary_context(Device device) {
  static auto* const contexts = new std::atomic<CUcontext>[cuda_backend().device_count()]();
  CUcontext context = contexts[device.index()].load(std::memory_order_acquire);
  if (context != nullptr) return context;
  check(driver().primary_context_retain(&context, driver_device(device)), "open a GPU");
  contexts[device.index()].store(context, std::memory_order_release);
  return context;
}

}  // namespace

void check(cudaError_t status, const char* operation) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Reported here, so the caller's next check must not find it again.
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(operation, ": the GPU is out of memory; release buffers or trim pools");
  }
  throw DeviceError(operation, ": CUDA reports ", cudaGetErrorName(status), " (",
                    cudaGetErrorString(status), ")");
}

bool ran_out_of_memory(cudaError_t status) {
  if (status != cudaErrorMemoryAllocation) return false;
  cudaGetLastError();
  return true;
}

DeviceScope::DeviceScope(Device device) {
  CUcontext wanted = primary_context(device);
  // These fail only once the driver has shut down, and then so does every call in the scope.
  driver().context_get_current(&previous_);
  changed_ = previous_ != wanted;
  if (changed_) driver().context_set_current(wanted);
  // Else a wait on one of the library's threads would break a user's capture in global mode.
  if (thread_local bool known = false; !std::exchange(known, true) && os::on_quiet_thread()) {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
  }
}

DeviceScope::~DeviceScope() {
  if (changed_) driver().context_set_current(previous_);
}

bool is_open(Device device) {
  unsigned flags = 0;
  int active = 0;
  check(driver().primary_context_get_state(driver_device(device), &flags, &active), "query a GPU");
  return active != 0;
}

const cudaDeviceProp& properties(Device device) {
  static std::mutex mutex;
  static auto& known = *new std::map<int, cudaDeviceProp>;  // Static objects use it at exit.
  const std::lock_guard lock(mutex);
  if (!known.contains(device.index())) {
    cudaDeviceProp read{};
    check(cudaGetDeviceProperties(&read, device.index()), "read a GPU's properties");
    known.emplace(device.index(), read);
  }
  return known.at(device.index());
}

}  // namespace cistern::detail::cuda
