#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "cistern/core/stream.hpp"
#include "cistern/memory/timeline.hpp"
#include "cistern/memory/view.hpp"

// Joins Cistern with Vulkan code of your own, which links the loader itself. These functions exist
// in a build with the Vulkan backend: `cistern_HAS_VULKAN` in CMake.

namespace cistern::vulkan {

struct Handles {
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;  ///< Of every queue that Cistern uses.
};

/// Blocking. For your pipelines and descriptors. Cistern's own devices last as long as the process,
/// and their queues can compute.
Handles handles(Device device);

/// Blocking. Calls `use` with the device's shared queue, while nothing else submits to it. `use`
/// must not call Cistern. Streams use the queue too, so a wait that you submit holds them back.
void with_queue(Device device, const std::function<void(VkQueue)>& use);

/// Where a view lies.
struct BufferRange {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset_bytes = 0;
  VkDeviceSize size_bytes = 0;
  VkDeviceMemory memory = VK_NULL_HANDLE;  ///< Bound at offset 0. Null for a buffer of yours.
};

/// Valid while the view's allocation lives. Cistern's buffers serve as storage, uniform, vertex,
/// index, indirect and transfer buffers. Throws unless `view` is Vulkan memory.
BufferRange buffer_range(View<const std::byte> view);

/// Valid while the timeline lives.
VkSemaphore semaphore(const Timeline& timeline);

/// The memory that your commands use.
struct Uses {
  std::vector<View<const std::byte>> reads;
  std::vector<View<std::byte>> writes;  ///< They may be read too.
};

/// Recordable. Calls `commands` at once with an open command buffer, and queues what it records.
/// Cistern adds the barriers before and after, takes shared memory over from other APIs and hands
/// it back, and notes the uses. Your pipelines and descriptors must outlive the work. `commands`
/// must not use `stream`; if it throws, nothing is queued.
void enqueue(const Uses& uses, const std::function<void(VkCommandBuffer)>& commands,
             StreamRef stream);

/// A buffer of yours: bound to memory, and made with both transfer usages.
struct UserBuffer {
  VkBuffer buffer = VK_NULL_HANDLE;
  std::size_t size_bytes = 0;
  void* mapped = nullptr;  ///< Its first byte, if you keep coherent memory mapped.
  HostAccess host_access = HostAccess::None;  ///< What kind of memory `mapped` is.
};

/// Takes over a buffer of `device`. `deleter`, if there is one, runs once, after the buffer's last
/// use, and must not throw. A buffer that is refused stays yours.
Allocation adopt_buffer(Device device, const UserBuffer& buffer, std::function<void()> deleter);

/// Blocking. The same bytes as `host`, which it keeps alive, as host-cached memory of `device`.
/// Address and size must be multiples of `host_import_alignment`.
Allocation import_host_memory(const Allocation& host, Device device);

/// In bytes; usually a page. Both throw `ExternalMemoryNotSupported` without
/// VK_EXT_external_memory_host.
std::size_t host_import_alignment(Device device);

/// A device of yours, of Vulkan 1.2 or newer and with the `timelineSemaphore` feature enabled.
struct UserDevice {
  Handles handles;
  VkQueue queue = VK_NULL_HANDLE;  ///< While it is adopted, submit to it inside `with_queue`.

  /// Those that you enabled. Cistern looks for VK_KHR_external_memory_fd,
  /// VK_KHR_external_semaphore_fd and VK_EXT_external_memory_host; on Windows, `_win32` for `_fd`.
  std::vector<std::string> extensions;
};

/// Makes a device of yours a `Device`, which `Device::all` and `Device::find` leave out.
class AdoptedDevice {
 public:
  explicit AdoptedDevice(const UserDevice& user);
  AdoptedDevice(const AdoptedDevice&) = delete;
  AdoptedDevice& operator=(const AdoptedDevice&) = delete;

  /// Blocking. Waits for the device's streams, destroys all that Cistern made on it and runs the
  /// deleters of adopted buffers, so that you may destroy the `VkDevice`. No other thread may be
  /// using it. Streams, pools, buffers and timelines may be released later: new work on the
  /// device throws `InvalidState`, and the host must not touch what was mapped, be it a pool's
  /// cached block or a download's `span`.
  ~AdoptedDevice();

  Device device() const { return device_; }

 private:
  Device device_;
};

}  // namespace cistern::vulkan
