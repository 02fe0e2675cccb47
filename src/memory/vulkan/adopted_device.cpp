#include "cistern/interop/vulkan.hpp"
#include "core/vulkan/devices.hpp"
#include "core/vulkan/handle_type.hpp"

namespace cistern::vulkan {
namespace {

using detail::vulkan::api;
using detail::vulkan::Devices;
using detail::vulkan::Gpu;
using detail::vulkan::kHandleType;

void check_family(const Gpu& gpu, std::uint32_t family) {
  constexpr VkQueueFlags kCanCopy =
      VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  if (family >= gpu.families.size() || (gpu.families[family].queueFlags & kCanCopy) == 0) {
    throw InvalidArgument("adopt: ", gpu.properties.model, " has no queue family ", family,
                          " that can copy; give the family of your queue");
  }
}

/// A device has the functions of its version and of the extensions that are enabled, and no others.
void check_functions(const UserDevice& user) {
  const auto has = [&](const char* function) {
    return api().vkGetDeviceProcAddr(user.handles.device, function) != nullptr;
  };
  if (!has("vkWaitSemaphores")) {
    throw InvalidArgument("adopt: the device has no timelines; create its instance with an ",
                          "apiVersion of 1.2 or newer");
  }
  for (const auto& [extension, function] :
       {std::pair(kHandleType.memory_extension, kHandleType.memory_getter),
        {kHandleType.semaphore_extension, kHandleType.semaphore_getter},
        {VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, "vkGetMemoryHostPointerPropertiesEXT"}}) {
    for (const std::string& named : user.extensions) {
      if (named == extension && !has(function)) {
        throw InvalidArgument("adopt: ", named, " is named, but the device was made without it");
      }
    }
  }
}

Device adopt(const UserDevice& user) {
  const Handles& handles = user.handles;
  if (handles.instance == VK_NULL_HANDLE || handles.physical_device == VK_NULL_HANDLE ||
      handles.device == VK_NULL_HANDLE || user.queue == VK_NULL_HANDLE) {
    throw InvalidArgument("adopt: give the instance, the physical device, the device and a queue");
  }
  check_functions(user);
  Gpu gpu(handles.instance, handles.physical_device);
  if (gpu.obstacle) throw Unavailable("adopt: ", *gpu.obstacle);
  check_family(gpu, handles.queue_family);
  return Devices::get()
      .adopt(std::move(gpu), {handles.device, handles.queue_family, {user.queue}, user.extensions})
      .device();
}

}  // namespace

AdoptedDevice::AdoptedDevice(const UserDevice& user) : device_(adopt(user)) {}

AdoptedDevice::~AdoptedDevice() { Devices::get().context(device_).retire(); }

}  // namespace cistern::vulkan
