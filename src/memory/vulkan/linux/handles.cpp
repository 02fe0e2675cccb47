#include "cistern/core/error.hpp"
#include "core/vulkan/handle_type.hpp"
#include "memory/lent_handle.hpp"
#include "memory/vulkan/external_handle.hpp"

namespace cistern::detail::vulkan {

template <class Getter, class Info>
NativeHandle Exporter::get(const Context& context, const char* getter, const Info& info) {
  int descriptor = -1;
  const VkResult result = context.find<Getter>(getter)(context.handle(), &info, &descriptor);
  // Mesa reports success even if it had no handle to give.
  if (result != VK_SUCCESS || descriptor < 0) {
    throw IoError("export: the driver gives no handle (", name(result), "); close some handles, ",
                  "or raise the limit with ulimit -n");
  }
  // Mesa's would stay open in a program that this one executes; a duplicate does not.
  return NativeHandle(descriptor).duplicate();
}

NativeHandle Exporter::handle_of(const BoundBuffer& buffer) {
  const VkMemoryGetFdInfoKHR info{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr,
                                  buffer.memory(), kHandleType.memory};
  return get<PFN_vkGetMemoryFdKHR>(buffer.context(), kHandleType.memory_getter, info);
}

NativeHandle Exporter::handle_of(const Semaphore& semaphore) {
  const VkSemaphoreGetFdInfoKHR info{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr,
                                     semaphore.handle(), kHandleType.semaphore};
  return get<PFN_vkGetSemaphoreFdKHR>(semaphore.context(), kHandleType.semaphore_getter, info);
}

VkResult import_into(BoundBuffer& buffer, const Backing& backing, const NativeHandle& handle) {
  LentHandle lent(handle);
  const VkImportMemoryFdInfoKHR info{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, nullptr,
                                     kHandleType.memory, lent.descriptor()};
  const VkResult result = buffer.allocate(backing, &info);
  if (result == VK_SUCCESS) lent.taken();
  return result;
}

VkResult import_into(const Semaphore& semaphore, const NativeHandle& handle) {
  const Context& context = semaphore.context();
  LentHandle lent(handle);
  const VkImportSemaphoreFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                        .semaphore = semaphore.handle(),
                                        .handleType = kHandleType.semaphore,
                                        .fd = lent.descriptor()};
  const VkResult result =
      context.find<PFN_vkImportSemaphoreFdKHR>("vkImportSemaphoreFdKHR")(context.handle(), &info);
  if (result == VK_SUCCESS) lent.taken();
  return result;
}

}  // namespace cistern::detail::vulkan
