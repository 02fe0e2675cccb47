#pragma once

#include <mutex>

#include "cistern/core/native_handle.hpp"
#include "core/vulkan/context.hpp"
#include "core/vulkan/semaphore.hpp"
#include "memory/vulkan/bound_buffer.hpp"

// What memory and timelines have in common when they cross a process's border.

namespace cistern::detail::vulkan {

/// Throws `InvalidArgument` unless the device has the driver that made a handle.
void check_driver(const Context& context, const Uuid& driver_uuid);

// Each system has its own of these.

/// Gives the handles of one object. Thread-safe. Throws `IoError` if the driver gives none.
class Exporter {
 public:
  NativeHandle handle_of(const BoundBuffer& buffer);
  NativeHandle handle_of(const Semaphore& semaphore);

 private:
  template <class Getter, class Info>
  NativeHandle get(const Context& context, const char* getter, const Info& info);

  std::mutex mutex_;
  NativeHandle only_;  // Where Vulkan allows one export, of which the others are duplicates.
};

/// The handle stays the caller's.
VkResult import_into(BoundBuffer& buffer, const Backing& backing, const NativeHandle& handle);
VkResult import_into(const Semaphore& semaphore, const NativeHandle& handle);

}  // namespace cistern::detail::vulkan
