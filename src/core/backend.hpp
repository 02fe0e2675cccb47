#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "cistern/core/device.hpp"
#include "core/stream_state.hpp"

namespace cistern::detail {

/// Every allocation is aligned to this, which is what CUDA promises.
inline constexpr std::size_t kAlignmentBytes = 256;

/// The driver of one kind of device.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual int device_count() = 0;

  /// Why device `index` cannot be used and what to do about it, or nothing if it can.
  virtual std::optional<std::string> obstacle(int index) = 0;

  virtual std::string model(Device device) = 0;
  virtual std::shared_ptr<StreamState> make_stream(Device device) = 0;
  virtual std::shared_ptr<StreamState> wrap_stream(Device device, void* native) = 0;

  /// Memory of `device` or, from a GPU's backend given the CPU, pinned host memory. Null if there
  /// is no room.
  virtual void* allocate(Device device, std::size_t size_bytes) = 0;
  virtual void deallocate(Device device, void* data, std::size_t size_bytes) noexcept = 0;
};

Backend& cpu_backend();
Backend& cuda_backend();

inline Backend& backend_of(Device device) {
  return device.is_cpu() ? cpu_backend() : cuda_backend();
}

}  // namespace cistern::detail
