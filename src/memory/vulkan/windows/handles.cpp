#include "cistern/core/error.hpp"
#include "core/vulkan/handle_type.hpp"
#include "memory/vulkan/external_handle.hpp"
#include "os/windows/system.hpp"
// After windows.h.
#include <vulkan/vulkan_win32.h>

// Unlike a file descriptor, a Win32 handle is not taken over by an import, and Vulkan allows only
// one export of each object.

namespace cistern::detail::vulkan {

template <class Getter, class Info>
NativeHandle Exporter::get(const Context& context, const char* getter, const Info& info) {
  const std::lock_guard lock(mutex_);
  if (only_.valid()) return only_.duplicate();
  HANDLE handle = nullptr;
  const VkResult result = context.find<Getter>(getter)(context.handle(), &info, &handle);
  if (result != VK_SUCCESS || handle == nullptr) {
    throw IoError("export: the driver gives no handle (", name(result), "); update it");
  }
  only_ = NativeHandle(os::handle_of(handle));
  return only_.duplicate();
}

NativeHandle Exporter::handle_of(const BoundBuffer& buffer) {
  const VkMemoryGetWin32HandleInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR,
                                           nullptr, buffer.memory(), kHandleType.memory};
  return get<PFN_vkGetMemoryWin32HandleKHR>(buffer.context(), kHandleType.memory_getter, info);
}

NativeHandle Exporter::handle_of(const Semaphore& semaphore) {
  const VkSemaphoreGetWin32HandleInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
                                              nullptr, semaphore.handle(), kHandleType.semaphore};
  return get<PFN_vkGetSemaphoreWin32HandleKHR>(semaphore.context(), kHandleType.semaphore_getter,
                                               info);
}

VkResult import_into(BoundBuffer& buffer, const Backing& backing, const NativeHandle& handle) {
  const VkImportMemoryWin32HandleInfoKHR info{VK_STRUCTURE_TYPE_IMPORT_MEMORY_WIN32_HANDLE_INFO_KHR,
                                              nullptr, kHandleType.memory, os::win32(handle.get())};
  return buffer.allocate(backing, &info);
}

VkResult import_into(const Semaphore& semaphore, const NativeHandle& handle) {
  const Context& context = semaphore.context();
  const VkImportSemaphoreWin32HandleInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_WIN32_HANDLE_INFO_KHR,
      .semaphore = semaphore.handle(),
      .handleType = kHandleType.semaphore,
      .handle = os::win32(handle.get())};
  return context.find<PFN_vkImportSemaphoreWin32HandleKHR>("vkImportSemaphoreWin32HandleKHR")(
      context.handle(), &info);
}

}  // namespace cistern::detail::vulkan
