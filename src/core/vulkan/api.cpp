#include "core/vulkan/api.hpp"

#include <stdexcept>

#include "cistern/core/error.hpp"

namespace cistern::detail::vulkan {

void Api::throw_missing(const char* name) {
  throw std::runtime_error(std::string("it lacks ") + name);
}

const Api& api() {
  try {
    static const Api table;
    return table;
  } catch (const std::runtime_error& error) {
    throw Unavailable("no loader for Vulkan 1.2 is installed (", error.what(), "); ",
                      os::Library::loader_advice("libvulkan1 and a driver"));
  }
}

std::string name(VkResult result) {
  switch (result) {
    case VK_SUCCESS: return "VK_SUCCESS";
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_MEMORY_MAP_FAILED: return "VK_ERROR_MEMORY_MAP_FAILED";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "VK_ERROR_INCOMPATIBLE_DRIVER";
    case VK_ERROR_TOO_MANY_OBJECTS: return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_INVALID_EXTERNAL_HANDLE: return "VK_ERROR_INVALID_EXTERNAL_HANDLE";
    default: return "VkResult " + std::to_string(result);
  }
}

void check(VkResult result, const char* operation) {
  if (result >= VK_SUCCESS) return;
  if (out_of_memory(result)) {
    throw OutOfMemory(operation, ": Vulkan reports ", name(result),
                      "; release buffers and handles, or trim pools");
  }
  throw DeviceError(operation, ": Vulkan reports ", name(result));
}

}  // namespace cistern::detail::vulkan
