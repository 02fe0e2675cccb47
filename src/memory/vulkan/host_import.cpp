#include <fmt/core.h>

#include "cistern/core/allocation_errors.hpp"
#include "cistern/interop/vulkan.hpp"
#include "core/vulkan/devices.hpp"
#include "memory/vulkan/bound_buffer.hpp"
#include "memory/vulkan/vulkan_memory.hpp"

namespace cistern::vulkan {
namespace {

using detail::vulkan::BoundBuffer;
using detail::vulkan::Context;

constexpr const char* kOperation = "import_host_memory";
constexpr auto kHostHandleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

/// The pages outlive the driver's hold on them.
struct HostImport {
  HostImport(Allocation pages, Context& context)
      : host(std::move(pages)), buffer(context, host.size_bytes(), kHostHandleType) {}

  Allocation host;
  BoundBuffer buffer;
};

void check_importable(const Allocation& host, const Context& context) {
  const std::size_t alignment = host_import_alignment(context.device());
  if (host.size_bytes() == 0) throw InvalidArgument(kOperation, ": the allocation is empty");
  if (!host.location().on_host()) {
    throw InvalidArgument(kOperation, ": it is ", host.location(), ", not host memory; use ",
                          "export_memory and import_memory");
  }
  if (reinterpret_cast<std::uintptr_t>(host.data()) % alignment != 0 ||
      host.size_bytes() % alignment != 0) {
    throw InvalidArgument(kOperation, ": address ", host.data(), " and size ", host.size_bytes(),
                          " must both be multiples of ", alignment, "; round the size up, and ",
                          "allocate at Location::host().with_sharing(), which gives whole pages");
  }
  if (host.size_bytes() > context.gpu().max_allocation_bytes) {
    throw GpuOutOfMemory(context.device(), host.size_bytes(), context.gpu().max_allocation_bytes);
  }
}

VkResult bind_pages(const Allocation& host, BoundBuffer& buffer) {
  const Context& context = buffer.context();
  VkMemoryHostPointerPropertiesEXT pages{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  const auto inspect =
      context.find<PFN_vkGetMemoryHostPointerPropertiesEXT>("vkGetMemoryHostPointerPropertiesEXT");
  VkResult result = inspect(context.handle(), kHostHandleType, host.data(), &pages);
  if (result != VK_SUCCESS) return result;
  const std::optional<std::uint32_t> type =
      find_memory_type(context.gpu(), pages.memoryTypeBits & buffer.requirements().memoryTypeBits,
                       HostAccess::Cached);
  if (!type || buffer.requirements().size > host.size_bytes()) {
    return VK_ERROR_INVALID_EXTERNAL_HANDLE;
  }
  const VkImportMemoryHostPointerInfoEXT info{VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                              nullptr, kHostHandleType, host.data()};
  result = buffer.allocate({host.size_bytes(), *type}, &info);
  if (result == VK_SUCCESS) buffer.bind();
  return result;
}

}  // namespace

std::size_t host_import_alignment(Device device) {
  const Context& context = detail::vulkan::context_of(device, kOperation);
  context.require(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, kOperation);
  return context.gpu().host_import_alignment_bytes;
}

Allocation import_host_memory(const Allocation& host, Device device) {
  Context& context = detail::vulkan::context_of(device, kOperation);
  check_importable(host, context);
  const auto import = std::make_shared<HostImport>(host, context);
  if (const VkResult result = bind_pages(host, import->buffer); result != VK_SUCCESS) {
    throw ExternalMemoryNotSupported(
        kOperation, device,
        fmt::format("the driver refuses these pages ({}); copy them to Location::staging_for",
                    detail::vulkan::name(result)));
  }
  const BoundBuffer& buffer = import->buffer;
  return Allocation(std::make_unique<detail::vulkan::VulkanMemory>(
      Location(device).with_host_access(HostAccess::Cached),
      detail::vulkan::Range{buffer.buffer(), buffer.memory(), 0, host.size_bytes()}, host.data(),
      import));
}

}  // namespace cistern::vulkan
