#include "core/vulkan/handle_type.hpp"

namespace cistern::detail::vulkan {

constexpr HandleType kHandleType = {
    .memory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    .semaphore = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    .memory_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
    .semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
    .memory_getter = "vkGetMemoryFdKHR",
    .semaphore_getter = "vkGetSemaphoreFdKHR"};

}  // namespace cistern::detail::vulkan
