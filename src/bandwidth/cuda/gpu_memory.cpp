#include <bit>

#include "bandwidth/cuda/mapper.hpp"
#include "cistern/core/allocation_errors.hpp"
#include "core/counting.hpp"
#include "core/cuda/runtime.hpp"

namespace cistern::detail::cuda {
namespace {

/// Memory that a GPU has mapped, wherever it lies.
class MappedForGpu final : public Memory {
 public:
  /// `holder` keeps the address valid. With `exportable`, the memory is shareable.
  MappedForGpu(Device gpu, std::size_t size_bytes, CUdeviceptr address,
               std::shared_ptr<const void> holder, Physical exportable = {})
      : gpu_(gpu),
        size_bytes_(size_bytes),
        address_(address),
        holder_(std::move(holder)),
        exportable_(std::move(exportable)) {}

  ~MappedForGpu() override {
    const DeviceScope scope(gpu_);
    holder_.reset();
    exportable_ = {};
  }

  void* data() const override { return std::bit_cast<void*>(address_); }
  std::size_t size_bytes() const override { return size_bytes_; }

  Location location() const override {
    return exportable_.range == Range::Gpu ? Location(gpu_) : Location(gpu_).with_sharing();
  }

  ExportedMemory export_handle() const override {
    if (!location().shareable) return Memory::export_handle();
    const DeviceScope scope(gpu_);
    return {Mapper(driver()).export_descriptor(exportable_),
            {.kind = DeviceKind::Cuda,
             .size_bytes = size_bytes_,
             .allocation_bytes = exportable_.whole_bytes,
             .device_uuid = gpu_.properties().uuid}};
  }

 private:
  Device gpu_;
  std::size_t size_bytes_;
  CUdeviceptr address_;
  std::shared_ptr<const void> holder_;
  Physical exportable_;
};

Allocation map_imported(Device user, const Physical& physical, std::size_t size_bytes) {
  const Address address = Mapper(driver()).map(physical, {location_of(user.index())});
  return Allocation(std::make_unique<MappedForGpu>(user, size_bytes, *address, address));
}

GpuMemory allocate_ordinary(Device gpu, std::size_t size_bytes, Range range) {
  try {
    return {{range == Range::Gpu ? Location(gpu) : Location(gpu).with_sharing(), size_bytes}};
  } catch (const ExternalMemoryNotSupported& refusal) {
    return {.allocation = {gpu, size_bytes}, .shortfall = refusal.reason};
  }
}

}  // namespace

GpuMemory allocate_gpu_memory(Device gpu, bool egm, std::size_t size_bytes, Range range) {
  if (!egm && range != Range::Fabric) return allocate_ordinary(gpu, size_bytes, range);
  if (egm && size_bytes > Device::cpu().available_bytes()) throw CpuOutOfMemory(size_bytes);
  if (!egm && size_bytes > gpu.available_bytes())
    throw GpuOutOfMemory(gpu, size_bytes, gpu.available_bytes());
  const DeviceScope scope(gpu);
  const Mapper mapper(driver());
  std::vector users = {location_of(gpu.index())};
  if (egm) users.push_back(mapper.host_location(gpu.index()));
  const Physical physical = mapper.create(users.back(), size_bytes, range);
  count_driver_allocation();
  const Address address = mapper.map(physical, users);
  GpuMemory memory = {.allocation = Allocation(std::make_unique<MappedForGpu>(
                          gpu, size_bytes, *address, address, physical)),
                      .shortfall = physical.shortfall};
  try {
    if (physical.range == Range::Fabric) memory.fabric = mapper.export_fabric(physical);
  } catch (const Unavailable& refusal) {
    memory.shortfall = refusal.what();
  }
  return memory;
}

Allocation map_for(Device user, const ExportedMemory& exported) {
  const DeviceScope scope(user);
  const MemoryDescriptor& descriptor = exported.descriptor;
  return map_imported(user, Mapper(driver()).import(exported.handle, descriptor.allocation_bytes),
                      descriptor.size_bytes);
}

Allocation map_for(Device user, const FabricHandle& handle, std::size_t size_bytes) {
  const DeviceScope scope(user);
  return map_imported(user, Mapper(driver()).import(handle), size_bytes);
}

std::vector<MulticastMember> allocate_multicast(const Cluster& cluster, int owner,
                                                const std::vector<Device>& gpus,
                                                std::size_t size_bytes) {
  static constexpr Driver kUnused{};  // A rank with no GPU may have no driver, and makes no call.
  std::optional<DeviceScope> scope;
  std::vector<int> indices;
  for (const Device gpu : gpus) {
    scope.emplace(gpu);  // Opens each GPU, and leaves the last current.
    indices.push_back(gpu.index());
  }
  const Mapper mapper(gpus.empty() ? kUnused : driver());
  std::vector<MulticastMember> members;
  for (MulticastSeat& seat : join_multicast(mapper, cluster, owner, indices, size_bytes)) {
    const auto held = std::make_shared<const MulticastSeat>(std::move(seat));
    const auto at = [&, gpu = gpus[members.size()]](const Address& address) {
      return Allocation(std::make_unique<MappedForGpu>(gpu, size_bytes, *address, held));
    };
    count_driver_allocation();
    members.push_back({at(held->own), at(held->address)});
  }
  return members;
}

}  // namespace cistern::detail::cuda
