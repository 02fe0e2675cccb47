#include "core/vulkan/handle_type.hpp"

#include <windows.h>
// After it.
#include <vulkan/vulkan_win32.h>

namespace cistern::detail::vulkan {

constexpr HandleType kHandleType = {
    .memory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    .semaphore = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    .memory_extension = VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
    .semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME,
    .memory_getter = "vkGetMemoryWin32HandleKHR",
    .semaphore_getter = "vkGetSemaphoreWin32HandleKHR"};

}  // namespace cistern::detail::vulkan
