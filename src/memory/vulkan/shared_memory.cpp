#include "memory/vulkan/shared_memory.hpp"

#include <atomic>
#include <random>

#include "core/vulkan/devices.hpp"
#include "core/vulkan/handle_type.hpp"
#include "memory/handle_limit.hpp"
#include "memory/vulkan/allocate.hpp"
#include "memory/vulkan/external_handle.hpp"
#include "memory/vulkan/vulkan_memory.hpp"
#include "os/shared_file.hpp"

namespace cistern::detail::vulkan {
namespace {

/// Mesa's OpenGL imports memory only with this much behind the buffer.
constexpr std::size_t kSpareBytes = 32;

Range shared_range(const BoundBuffer& buffer, std::size_t size_bytes) {
  return {buffer.buffer(), buffer.memory(), 0, size_bytes, true};
}

/// Counts up from a random number, so that it differs between processes too.
std::uint64_t next_stamp() {
  static std::atomic<std::uint64_t> stamp = std::uint64_t{std::random_device()()} << 32;
  return ++stamp;
}

class ExportableMemory final : public VulkanMemory {
 public:
  ExportableMemory(const Location& location, std::size_t size_bytes,
                   const std::shared_ptr<BoundBuffer>& buffer)
      : VulkanMemory(location, shared_range(*buffer, size_bytes), buffer->map(location.host_access),
                     buffer),
        buffer_(*buffer) {}

  ExportedMemory export_handle() const override {
    const Context& context = buffer_.context();
    const MemoryDescriptor descriptor{.kind = DeviceKind::Vulkan,
                                      .host_access = location().host_access,
                                      .dedicated = buffer_.backing().dedicated,
                                      .size_bytes = size_bytes(),
                                      .allocation_bytes = buffer_.backing().size_bytes,
                                      .memory_type = buffer_.backing().type,
                                      .stamp = stamp_,
                                      .device_uuid = context.gpu().properties.uuid,
                                      .driver_uuid = context.gpu().properties.driver_uuid};
    return {exporter_.handle_of(buffer_), descriptor};
  }

 private:
  const BoundBuffer& buffer_;
  const std::uint64_t stamp_ = next_stamp();
  mutable Exporter exporter_;
};

/// Keeps a handle, since not every driver exports what it has imported.
class ImportedMemory final : public VulkanMemory {
 public:
  ImportedMemory(const Location& location, const ExportedMemory& exported,
                 const std::shared_ptr<BoundBuffer>& buffer)
      : VulkanMemory(location, shared_range(*buffer, exported.descriptor.size_bytes),
                     buffer->map(location.host_access), buffer),
        source_{exported.handle.duplicate(), exported.descriptor} {}

  ExportedMemory export_handle() const override {
    return {source_.handle.duplicate(), source_.descriptor};
  }

 private:
  ExportedMemory source_;
};

template <class... Parts>
[[noreturn]] void throw_mismatch(const MemoryDescriptor& descriptor, const Parts&... why) {
  throw InvalidArgument("import: the descriptor of ", descriptor.allocation_bytes,
                        " bytes does not fit the handle, since ", why...,
                        "; pass each handle with its own descriptor");
}

/// All that can be told before the driver sees the handle.
std::shared_ptr<BoundBuffer> buffer_for(const ExportedMemory& exported, Context& context) {
  const MemoryDescriptor& descriptor = exported.descriptor;
  if (descriptor.allocation_bytes > context.gpu().max_allocation_bytes) {
    throw_mismatch(descriptor, "no allocation of ", context.device(), " is that large");
  }
  auto buffer = std::make_shared<BoundBuffer>(context, descriptor.size_bytes + kSpareBytes,
                                              kHandleType.memory);
  const VkMemoryRequirements& needs = buffer->requirements();
  if (needs.size != descriptor.allocation_bytes ||
      find_memory_type(context.gpu(), needs.memoryTypeBits, descriptor.host_access) !=
          descriptor.memory_type) {
    throw_mismatch(descriptor, "the driver would not give it that size and memory type ",
                   descriptor.memory_type);
  }
  return buffer;
}

void bind_handle(const ExportedMemory& exported, BoundBuffer& buffer) {
  const MemoryDescriptor& descriptor = exported.descriptor;
  const VkResult result = import_into(
      buffer, {descriptor.allocation_bytes, descriptor.memory_type, descriptor.dedicated != 0},
      exported.handle);
  // Drivers answer a wrong handle with "out of device memory" too.
  if (result != VK_SUCCESS) throw_mismatch(descriptor, "the driver answers ", name(result));
  buffer.bind();
}

}  // namespace

std::unique_ptr<Memory> allocate_shared(const Location& location, std::size_t size_bytes) {
  // An emulated device makes a file for each, with up to two pages of its own.
  constexpr std::size_t kFileOverheadBytes = 8192;
  if (size_bytes + kFileOverheadBytes > os::largest_file_bytes() &&
      location.device.properties().emulated) {
    throw IoError("allocate: ", location, " is a file, and ", size_bytes,
                  " bytes exceed the limit on those; raise it (ulimit -f)");
  }
  return naming_handle_limit("allocate", [&] {
    return std::make_unique<ExportableMemory>(location, size_bytes,
                                              allocate_buffer(location, size_bytes, kSpareBytes));
  });
}

std::unique_ptr<Memory> import_shared(const ExportedMemory& exported, const Location& location) {
  const MemoryDescriptor& descriptor = exported.descriptor;
  Context& context = context_of(location.device, "import");
  require_memory_sharing(context, "import");
  check_driver(context, descriptor.driver_uuid);
  const Location actual = location.with_sharing().with_host_access(descriptor.host_access);
  if (location.host_access != HostAccess::None && location.host_access != actual.host_access) {
    throw InvalidArgument("import: it is ", actual, ", not ", location,
                          "; leave host_access unset, since the exporter has chosen it");
  }
  const std::shared_ptr<BoundBuffer> buffer = buffer_for(exported, context);
  bind_handle(exported, *buffer);
  return std::make_unique<ImportedMemory>(actual, exported, buffer);
}

}  // namespace cistern::detail::vulkan
