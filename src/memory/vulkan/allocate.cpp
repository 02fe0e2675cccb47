#include "memory/vulkan/allocate.hpp"

#include <algorithm>

#include "cistern/core/allocation_errors.hpp"
#include "core/vulkan/devices.hpp"
#include "core/vulkan/handle_type.hpp"

namespace cistern::detail::vulkan {
namespace {

std::uint32_t choose_type(const Gpu& gpu, std::uint32_t allowed, const Location& location) {
  if (const auto type = find_memory_type(gpu, allowed, location.host_access)) return *type;
  throw Unavailable("allocate: the driver has no memory type for ", location,
                    "; ask for another kind of host access");
}

/// The largest allocation that Vulkan allows in a memory type, however much of it is free.
std::size_t limit_bytes(const Gpu& gpu, std::uint32_t type) {
  const VkMemoryHeap& heap = gpu.memory.memoryHeaps[gpu.memory.memoryTypes[type].heapIndex];
  return std::min(gpu.max_allocation_bytes, heap.size);
}

[[noreturn]] void throw_no_room(Context& context, std::uint32_t type, std::size_t size_bytes,
                                std::size_t spare_bytes) {
  const Gpu& gpu = context.gpu();
  const std::size_t free_bytes = context.available_bytes(gpu.memory.memoryTypes[type].heapIndex);
  const std::size_t most_bytes = limit_bytes(gpu, type) - spare_bytes;
  const std::size_t available_bytes = std::min(free_bytes, most_bytes);
  if (size_bytes <= most_bytes) throw GpuOutOfMemory(context.device(), size_bytes, available_bytes);
  throw GpuOutOfMemory(context.device(), size_bytes, available_bytes,
                       "that is past the driver's limit for one allocation, so split the buffer");
}

}  // namespace

void require_memory_sharing(const Context& context, const char* operation) {
  context.require(kHandleType.memory_extension, operation);
  const VkPhysicalDeviceExternalBufferInfo info{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
      .usage = kBufferUsage,
      .handleType = kHandleType.memory};
  VkExternalBufferProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  api().vkGetPhysicalDeviceExternalBufferProperties(context.gpu().handle, &info, &answer);
  constexpr VkExternalMemoryFeatureFlags kBothWays =
      VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
  if ((answer.externalMemoryProperties.externalMemoryFeatures & kBothWays) != kBothWays) {
    throw ExternalMemoryNotSupported(operation, context.device(),
                                     "the driver shares no buffers; use shareable host memory");
  }
}

std::unique_ptr<BoundBuffer> allocate_buffer(const Location& location, std::size_t size_bytes,
                                             std::size_t spare_bytes) {
  Context& context = context_of(location.device, "allocate");
  const Gpu& gpu = context.gpu();
  if (location.shareable) require_memory_sharing(context, "allocate");
  if (size_bytes > gpu.max_allocation_bytes - spare_bytes) {
    throw_no_room(context, choose_type(gpu, ~0U, location), size_bytes, spare_bytes);
  }
  auto buffer = std::make_unique<BoundBuffer>(context, size_bytes + spare_bytes,
                                              location.shareable ? kHandleType.memory : 0);
  const Backing backing{buffer->requirements().size,
                        choose_type(gpu, buffer->requirements().memoryTypeBits, location),
                        buffer->wants_dedicated()};
  const VkExportMemoryAllocateInfo exportable{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                              nullptr, kHandleType.memory};
  const VkResult result =
      backing.size_bytes <= limit_bytes(gpu, backing.type)
          ? buffer->allocate(backing, location.shareable ? &exportable : nullptr)
          : VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (out_of_memory(result)) throw_no_room(context, backing.type, size_bytes, spare_bytes);
  check(result, "allocate");
  buffer->bind();
  return buffer;
}

}  // namespace cistern::detail::vulkan
