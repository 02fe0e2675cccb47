#pragma once

#include <vulkan/vulkan_core.h>

// Vulkan's extensions for this system's handles: file descriptors or Win32 handles.

namespace cistern::detail::vulkan {

struct HandleType {
  VkExternalMemoryHandleTypeFlagBits memory;
  VkExternalSemaphoreHandleTypeFlagBits semaphore;
  const char* memory_extension;
  const char* semaphore_extension;
  const char* memory_getter;  ///< The name of the function that exports it.
  const char* semaphore_getter;
};

extern const HandleType kHandleType;

}  // namespace cistern::detail::vulkan
