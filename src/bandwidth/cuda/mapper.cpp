#include "bandwidth/cuda/mapper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/checked_math.hpp"

namespace cistern::detail::cuda {
namespace {

constexpr const char* kFabricRemedy =
    "fabric handles need an NVLink domain, nvidia-imex running and an IMEX channel for this user";
constexpr const char* kPeerRemedy = "the GPUs need peer access, which nvidia-smi topo -p2p r shows";
constexpr const char* kMulticastRemedy =
    "multicast needs two or more distinct GPUs on an NVSwitch, and its fabric manager running";
constexpr const char* kVirtualRemedy = "this GPU or its driver has no such virtual memory";

/// These say that the machine lacks something, and all others that something has broken.
constexpr std::array kRefusals = {CUDA_ERROR_NOT_SUPPORTED,  CUDA_ERROR_NOT_PERMITTED,
                                  CUDA_ERROR_INVALID_VALUE,  CUDA_ERROR_INVALID_DEVICE,
                                  CUDA_ERROR_INVALID_HANDLE, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
                                  CUDA_ERROR_TOO_MANY_PEERS, CUDA_ERROR_SYSTEM_NOT_READY};

static_assert(sizeof(CUmemFabricHandle) == sizeof(FabricHandle::bytes));

/// Ranks of one host use file descriptors in any case, so that they need no fabric.
unsigned handle_types(Range range) {
  return (range >= Range::Host ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR : 0) |
         (range == Range::Fabric ? CU_MEM_HANDLE_TYPE_FABRIC : 0);
}

CUmulticastObjectProp multicast_of(int gpus, std::size_t size_bytes, Range range) {
  return {.numDevices = static_cast<unsigned>(gpus),
          .size = size_bytes,
          .handleTypes =
              range == Range::Fabric ? unsigned{CU_MEM_HANDLE_TYPE_FABRIC} : handle_types(range)};
}

}  // namespace

std::string Mapper::explain(CUresult status, const char* call) const {
  const char* name = nullptr;
  if (table_->get_error_name(status, &name) != CUDA_SUCCESS) name = "an unknown error";
  return fmt::format("{} gives {}", call, name);
}

void Mapper::require(CUresult status, const char* call, const char* remedy) const {
  if (status == CUDA_SUCCESS) return;
  const std::string cause = explain(status, call);
  if (status == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory(cause, "; use smaller regions");
  if (std::ranges::count(kRefusals, status) > 0) throw Unavailable(cause, "; ", remedy);
  throw DeviceError(cause, "; look for Xid messages in the kernel's log");
}

CUdevice Mapper::device_at(int gpu) const {
  CUdevice device = 0;
  require(table_->device_get(&device, gpu), "cuDeviceGet", "check CUDA_VISIBLE_DEVICES");
  return device;
}

Physical Mapper::hold(CUmemGenericAllocationHandle handle, std::size_t whole_bytes,
                      Range range) const {
  const auto release = [table = table_](const CUmemGenericAllocationHandle* held) {
    table->mem_release(*held);
    delete held;
  };
  return {{new CUmemGenericAllocationHandle(handle), release}, whole_bytes, range};
}

CUmemLocation Mapper::host_location(int gpu) const {
  int node = 0;
  require(table_->device_get_attribute(&node, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, device_at(gpu)),
          "cuDeviceGetAttribute", kVirtualRemedy);
  return {CU_MEM_LOCATION_TYPE_HOST_NUMA, std::max(node, 0)};  // It is -1 without NUMA.
}

Physical Mapper::create(CUmemLocation location, std::size_t size_bytes, Range range) const {
  const CUmemAllocationProp wanted = {
      .type = CU_MEM_ALLOCATION_TYPE_PINNED,
      .requestedHandleTypes = std::bit_cast<CUmemAllocationHandleType>(handle_types(range)),
      .location = location};
  const char* remedy = range == Range::Fabric ? kFabricRemedy : kVirtualRemedy;
  try {
    std::size_t granularity = 0;
    require(
        table_->mem_get_granularity(&granularity, &wanted, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED),
        "cuMemGetAllocationGranularity", remedy);
    const std::size_t whole_bytes = round_up(size_bytes, granularity);
    CUmemGenericAllocationHandle made = 0;
    require(table_->mem_create(&made, whole_bytes, &wanted, 0), "cuMemCreate", remedy);
    return hold(made, whole_bytes, range);
  } catch (const Unavailable& refusal) {
    if (range == Range::Gpu) throw;
    Physical nearer =
        create(location, size_bytes, range == Range::Fabric ? Range::Host : Range::Gpu);
    if (nearer.shortfall.empty()) nearer.shortfall = refusal.what();
    return nearer;
  }
}

NativeHandle Mapper::export_descriptor(const Physical& physical) const {
  int number = -1;
  require(
      table_->mem_export(&number, *physical.handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
      "cuMemExportToShareableHandle", kVirtualRemedy);
  return NativeHandle(number).duplicate();  // The driver does not promise to close it on exec.
}

FabricHandle Mapper::export_fabric(const Physical& physical) const {
  FabricHandle fabric = {.whole_bytes = physical.whole_bytes};
  require(table_->mem_export(fabric.bytes.data(), *physical.handle, CU_MEM_HANDLE_TYPE_FABRIC, 0),
          "cuMemExportToShareableHandle", kFabricRemedy);
  return fabric;
}

Physical Mapper::import(const NativeHandle& descriptor, std::size_t whole_bytes) const {
  CUmemGenericAllocationHandle opened = 0;
  require(table_->mem_import(&opened, std::bit_cast<void*>(descriptor.get()),
                             CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
          "cuMemImportFromShareableHandle", "let every rank see all the GPUs of its host");
  return hold(opened, whole_bytes, Range::Host);
}

Physical Mapper::import(FabricHandle fabric) const {
  CUmemGenericAllocationHandle opened = 0;
  require(table_->mem_import(&opened, fabric.bytes.data(), CU_MEM_HANDLE_TYPE_FABRIC),
          "cuMemImportFromShareableHandle", kFabricRemedy);
  return hold(opened, fabric.whole_bytes, Range::Fabric);
}

Address Mapper::map(const Physical& physical, const std::vector<CUmemLocation>& users,
                    std::size_t alignment_bytes) const {
  const std::size_t size = physical.whole_bytes;
  CUdeviceptr address = 0;
  require(table_->mem_address_reserve(&address, size, alignment_bytes, 0, 0), "cuMemAddressReserve",
          kVirtualRemedy);
  const CUresult status = table_->mem_map(address, size, 0, *physical.handle, 0);
  const auto undo = [table = table_, physical,
                     mapped = status == CUDA_SUCCESS](const CUdeviceptr* held) {
    if (mapped) table->mem_unmap(*held, physical.whole_bytes);
    table->mem_address_free(*held, physical.whole_bytes);
    delete held;
  };
  Address held(new CUdeviceptr(address), undo);
  require(status, "cuMemMap", kPeerRemedy);
  for (const CUmemLocation& user : users) {
    const CUmemAccessDesc access = {user, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    require(table_->mem_set_access(address, size, &access, 1), "cuMemSetAccess", kPeerRemedy);
  }
  return held;
}

void Mapper::require_multicast(int gpu) const {
  int supported = 0;
  if (table_->multicast_create != nullptr) {
    require(table_->device_get_attribute(&supported, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED,
                                         device_at(gpu)),
            "cuDeviceGetAttribute", kMulticastRemedy);
  }
  if (supported == 0) throw Unavailable("cuda:", gpu, " has no multicast; ", kMulticastRemedy);
}

std::size_t Mapper::multicast_granularity(int gpus, std::size_t size_bytes, Range range) const {
  const CUmulticastObjectProp wanted = multicast_of(gpus, size_bytes, range);
  std::size_t granularity = 0;
  require(table_->multicast_get_granularity(&granularity, &wanted,
                                            CU_MULTICAST_GRANULARITY_RECOMMENDED),
          "cuMulticastGetGranularity", kMulticastRemedy);
  return granularity;
}

Physical Mapper::create_multicast(int gpus, std::size_t whole_bytes, Range range) const {
  const CUmulticastObjectProp wanted = multicast_of(gpus, whole_bytes, range);
  CUmemGenericAllocationHandle made = 0;
  require(table_->multicast_create(&made, &wanted), "cuMulticastCreate",
          range == Range::Fabric ? kFabricRemedy : kMulticastRemedy);
  return hold(made, whole_bytes, range);
}

void Mapper::add_to_multicast(const Physical& multicast, int gpu) const {
  require(table_->multicast_add_device(*multicast.handle, device_at(gpu)), "cuMulticastAddDevice",
          kMulticastRemedy);
}

std::shared_ptr<const void> Mapper::bind(const Physical& multicast, int gpu,
                                         const Physical& own) const {
  const CUdevice device = device_at(gpu);
  const CUresult status =
      table_->multicast_bind(*multicast.handle, 0, *own.handle, 0, multicast.whole_bytes, 0);
  if (status == CUDA_ERROR_OUT_OF_MEMORY)
    throw Unavailable("the NVSwitch has no room for another multicast object; use fewer at once");
  require(status, "cuMulticastBindMem", kMulticastRemedy);
  return {nullptr, [table = table_, multicast, device, own](const void* /*nothing*/) {
            table->multicast_unbind(*multicast.handle, device, 0, multicast.whole_bytes);
          }};
}

}  // namespace cistern::detail::cuda
