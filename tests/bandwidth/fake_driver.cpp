#include "bandwidth/fake_driver.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

namespace cistern::test {
namespace {

using Handle = CUmemGenericAllocationHandle;
using Flags = unsigned long long;

FakeDriver* current_fake = nullptr;

constexpr std::string_view kFabricName =
    "a fabric handle that fills all of its sixty-four bytes, to its end";

std::string types_text(unsigned types) {
  return std::array{" none", " fd", " fabric",
                    " fd+fabric"}[(types & CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR ? 1 : 0) +
                                  (types & CU_MEM_HANDLE_TYPE_FABRIC ? 2 : 0)];
}

std::string place_text(CUmemLocation location) {
  return (location.type == CU_MEM_LOCATION_TYPE_DEVICE ? " gpu" : " node") +
         std::to_string(location.id);
}

}  // namespace

FakeDriver& FakeDriver::self() { return *current_fake; }

FakeDriver::FakeDriver() {
  current_fake = this;
  table.get_error_name = [](CUresult status, const char** name) {
    *name = status == CUDA_ERROR_NOT_PERMITTED ? "CUDA_ERROR_NOT_PERMITTED" : "another error";
    return CUDA_SUCCESS;
  };
  table.device_get = [](CUdevice* device, int index) {
    *device = index;
    return CUDA_SUCCESS;
  };
  table.device_get_attribute = [](int* value, CUdevice_attribute attribute, CUdevice gpu) {
    *value = attribute == CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID ? gpu - 1 : int{self().has_multicast};
    return CUDA_SUCCESS;
  };
  add_memory_calls();
  add_address_calls();
  add_multicast_calls();
}

FakeDriver::~FakeDriver() { expect_clean(); }

void FakeDriver::expect_clean() const {
  EXPECT_EQ(objects_.size(), 0u);
  EXPECT_EQ(reservations_.size(), 0u);
}

std::vector<std::string> FakeDriver::take_calls() { return std::exchange(calls_, {}); }

CUresult FakeDriver::enter(const std::string& call) {
  if (calls_until_failure-- == 0) return CUDA_ERROR_OUT_OF_MEMORY;
  for (const auto& [start, status] : refusals) {
    if (call.starts_with(start)) return status;
  }
  calls_.push_back(call);
  return CUDA_SUCCESS;
}

Handle FakeDriver::keep(Object object) {
  return objects_.emplace(++serial_, std::move(object)).first->first;
}

void FakeDriver::expect_whole_team(const Object& object) const {
  if (object.team == 0) return;
  EXPECT_EQ(std::ssize(object.added) + gpus_in_other_ranks, object.team) << "this call would block";
}

void FakeDriver::add_memory_calls() {
  table.mem_get_granularity = [](std::size_t* granularity, const CUmemAllocationProp*,
                                 CUmemAllocationGranularity_flags) {
    *granularity = kGranularity;
    return CUDA_SUCCESS;
  };
  table.mem_create = [](Handle* made, std::size_t size, const CUmemAllocationProp* wanted, Flags) {
    unsigned types = 0;
    std::memcpy(&types, &wanted->requestedHandleTypes, sizeof types);
    EXPECT_TRUE(size > 0 && size % kGranularity == 0);
    EXPECT_EQ(wanted->type, CU_MEM_ALLOCATION_TYPE_PINNED);
    if (const CUresult status =
            self().enter("create" + place_text(wanted->location) + types_text(types)))
      return status;
    *made = self().keep({.size = size, .handle_types = types, .gpu = wanted->location.id});
    return CUDA_SUCCESS;
  };
  table.mem_release = [](Handle handle) {
    EXPECT_TRUE(self().objects_.at(handle).bound.empty());
    self().objects_.erase(handle);
    self().calls_.emplace_back("release");
    return CUDA_SUCCESS;
  };
  table.mem_export = [](void* to, Handle handle, CUmemAllocationHandleType type, Flags) {
    EXPECT_NE(self().objects_.at(handle).handle_types & type, 0u);
    if (const CUresult status = self().enter("export" + types_text(type))) return status;
    if (type == CU_MEM_HANDLE_TYPE_FABRIC) {
      std::memcpy(to, kFabricName.data(), sizeof(CUmemFabricHandle));
    } else {
      *static_cast<int*>(to) = open("/dev/null", O_RDONLY);
    }
    return CUDA_SUCCESS;
  };
  table.mem_import = [](Handle* opened, void* from, CUmemAllocationHandleType type) {
    // A fabric handle is passed by its address, and a descriptor by its value.
    EXPECT_TRUE(type == CU_MEM_HANDLE_TYPE_FABRIC
                    ? std::memcmp(from, kFabricName.data(), sizeof(CUmemFabricHandle)) == 0
                    : fcntl(static_cast<int>(reinterpret_cast<std::intptr_t>(from)), F_GETFD) >= 0);
    if (const CUresult status = self().enter("import" + types_text(type))) return status;
    *opened = self().keep({.handle_types = type});
    return CUDA_SUCCESS;
  };
}

void FakeDriver::add_address_calls() {
  table.mem_address_reserve = [](CUdeviceptr* address, std::size_t size, std::size_t alignment,
                                 CUdeviceptr, Flags) {
    if (const CUresult status = self().enter("reserve")) return status;
    *address = (++self().serial_ << 40) + std::max(alignment, kGranularity);
    self().reservations_[*address] = {size};
    return CUDA_SUCCESS;
  };
  table.mem_map = [](CUdeviceptr address, std::size_t size, std::size_t offset, Handle handle,
                     Flags) {
    const Object& object = self().objects_.at(handle);
    Reservation& reservation = self().reservations_.at(address);
    EXPECT_TRUE(offset == 0 && size == reservation.size && !reservation.mapped);
    EXPECT_TRUE(object.size == 0 || object.size == size);
    EXPECT_TRUE(object.added.empty() || address % kMulticastGranularity == 0);
    self().expect_whole_team(object);
    const CUresult status = self().enter(object.added.empty() ? "map" : "map multicast");
    reservation.mapped = status == CUDA_SUCCESS;
    return status;
  };
  table.mem_set_access = [](CUdeviceptr address, std::size_t size, const CUmemAccessDesc* access,
                            std::size_t) {
    const Reservation& reservation = self().reservations_.at(address);
    EXPECT_TRUE(reservation.mapped && size == reservation.size);
    EXPECT_EQ(access->flags, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    return self().enter("access" + place_text(access->location));
  };
  table.mem_unmap = [](CUdeviceptr address, std::size_t size) {
    Reservation& reservation = self().reservations_.at(address);
    EXPECT_TRUE(std::exchange(reservation.mapped, false) && size == reservation.size);
    self().calls_.emplace_back("unmap");
    return CUDA_SUCCESS;
  };
  table.mem_address_free = [](CUdeviceptr address, std::size_t size) {
    const Reservation& reservation = self().reservations_.at(address);
    EXPECT_TRUE(!reservation.mapped && size == reservation.size);
    self().reservations_.erase(address);
    self().calls_.emplace_back("free");
    return CUDA_SUCCESS;
  };
}

void FakeDriver::add_multicast_calls() {
  table.multicast_get_granularity = [](std::size_t* granularity, const CUmulticastObjectProp*,
                                       CUmulticastGranularity_flags) {
    *granularity = kMulticastGranularity;
    return CUDA_SUCCESS;
  };
  table.multicast_create = [](Handle* made, const CUmulticastObjectProp* wanted) {
    const auto types = static_cast<unsigned>(wanted->handleTypes);
    EXPECT_TRUE(wanted->size > 0 && wanted->size % kMulticastGranularity == 0);
    if (const CUresult status =
            self().enter("multicast of " + std::to_string(wanted->numDevices) + types_text(types)))
      return status;
    *made = self().keep({wanted->size, types, static_cast<int>(wanted->numDevices)});
    return CUDA_SUCCESS;
  };
  table.multicast_add_device = [](Handle handle, CUdevice gpu) {
    if (const CUresult status = self().enter("add gpu" + std::to_string(gpu))) return status;
    self().objects_.at(handle).added.push_back(gpu);
    return CUDA_SUCCESS;
  };
  table.multicast_bind = [](Handle handle, std::size_t, Handle memory, std::size_t,
                            std::size_t size, Flags) {
    Object& object = self().objects_.at(handle);
    const Object& own = self().objects_.at(memory);
    self().expect_whole_team(object);
    EXPECT_EQ(std::ranges::count(object.added, own.gpu), 1);
    EXPECT_TRUE(size % kMulticastGranularity == 0 && size <= own.size);
    EXPECT_EQ(own.handle_types & object.handle_types, object.handle_types);
    if (const CUresult status = self().enter("bind gpu" + std::to_string(own.gpu))) return status;
    object.bound[own.gpu] = size;
    return CUDA_SUCCESS;
  };
  table.multicast_unbind = [](Handle handle, CUdevice gpu, std::size_t, std::size_t size) {
    EXPECT_EQ(self().objects_.at(handle).bound.extract(gpu).mapped(), size);
    self().calls_.push_back("unbind gpu" + std::to_string(gpu));
    return CUDA_SUCCESS;
  };
}

}  // namespace cistern::test
