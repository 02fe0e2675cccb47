#pragma once

#include <memory>

#include "bandwidth/gpu.hpp"
#include "core/cuda/driver.hpp"

namespace cistern::detail::cuda {

/// Memory or a multicast object of the driver's, which its last holder releases.
struct Physical {
  std::shared_ptr<const CUmemGenericAllocationHandle> handle;
  std::size_t whole_bytes = 0;
  Range range = Range::Gpu;
  std::string shortfall;  ///< Why that is less than was asked for.
};

/// An address for a `Physical`, which it holds. Its last holder unmaps and frees it.
using Address = std::shared_ptr<const CUdeviceptr>;

/// The driver's virtual memory calls, each with its undoing. It uses nothing of CUDA but the table,
/// and names GPUs by index. What the driver refuses is `Unavailable`, unless that is memory.
class Mapper {
 public:
  explicit Mapper(const Driver& table) : table_(&table) {}

  /// The NUMA node that is nearest to a GPU.
  CUmemLocation host_location(int gpu) const;

  /// With as much of `range` as the driver gives.
  Physical create(CUmemLocation location, std::size_t size_bytes, Range range) const;

  NativeHandle export_descriptor(const Physical& physical) const;
  FabricHandle export_fabric(const Physical& physical) const;
  Physical import(const NativeHandle& descriptor, std::size_t whole_bytes) const;
  Physical import(FabricHandle fabric) const;

  /// For those devices and nodes to read and write.
  Address map(const Physical& physical, const std::vector<CUmemLocation>& users,
              std::size_t alignment_bytes = 0) const;

  /// Throws `Unavailable` unless the GPU can be in a multicast object.
  void require_multicast(int gpu) const;
  std::size_t multicast_granularity(int gpus, std::size_t size_bytes, Range range) const;
  Physical create_multicast(int gpus, std::size_t whole_bytes, Range range) const;
  void add_to_multicast(const Physical& multicast, int gpu) const;

  /// Blocks until every GPU has been added. The last holder of the result unbinds.
  std::shared_ptr<const void> bind(const Physical& multicast, int gpu, const Physical& own) const;

 private:
  Physical hold(CUmemGenericAllocationHandle handle, std::size_t whole_bytes, Range range) const;
  CUdevice device_at(int gpu) const;
  std::string explain(CUresult status, const char* call) const;
  void require(CUresult status, const char* call, const char* remedy) const;

  const Driver* table_;
};

inline CUmemLocation location_of(int gpu) { return {CU_MEM_LOCATION_TYPE_DEVICE, gpu}; }

/// One GPU's part in a multicast object. The members are undone from the last to the first.
struct MulticastSeat {
  Address own;
  std::shared_ptr<const void> binding;
  Address address;
};

/// Collective. The seats of this rank's `gpus`, in an object that joins those of all ranks.
std::vector<MulticastSeat> join_multicast(const Mapper& mapper, const Cluster& cluster, int owner,
                                          const std::vector<int>& gpus, std::size_t size_bytes);

}  // namespace cistern::detail::cuda
