#include "interop/foreign_api.hpp"

#include "memory/descriptor_check.hpp"
#include "os/handle.hpp"

namespace cistern::detail {
namespace {

os::Library load(std::string_view name, std::string_view package) {
  if (!os::handles_are_descriptors()) {
    throw Unavailable("Cistern shares memory with ", name, " on Linux only; copy it");
  }
  try {
    return {name, 1};
  } catch (const std::runtime_error& error) {
    throw Unavailable(error.what(), "; install ", package);
  }
}

Device device_or_cpu(DeviceKind kind, const Uuid& uuid) {
  for (const Device device : Device::all(kind)) {
    if (device.properties().uuid == uuid) return device;
  }
  return Device::cpu();
}

}  // namespace

Loader::Loader(std::string_view name, std::string_view package)
    : package_(package), library_(load(name, package)) {}

EntryPoint Loader::require(const char* function) const {
  if (void* address = find(function)) return {address};
  throw Unavailable("the loader has no ", function, "; install a newer ", package_);
}

Device vulkan_device_or_cpu(const Uuid& uuid) { return device_or_cpu(DeviceKind::Vulkan, uuid); }

void check_vulkan_memory(const ExportedMemory& exported, const char* operation) {
  check_intact(exported, operation);
  const MemoryDescriptor& descriptor = exported.descriptor;
  if (descriptor.kind == DeviceKind::Vulkan) return;
  throw ExternalMemoryNotSupported(
      operation, device_or_cpu(descriptor.kind, descriptor.device_uuid),
      "only Vulkan memory can go there; allocate it at Location(Device::vulkan()).with_sharing(), "
      "which CUDA can import too");
}

Uuid gpu_uuid(Device gpu, const char* operation) {
  if (gpu.is_cpu()) throw InvalidArgument(operation, ": the CPU has no UUID; name a GPU");
  return gpu.properties().uuid;
}

}  // namespace cistern::detail
