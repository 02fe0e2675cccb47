#include <atomic>
#include <cstring>
#include <future>

#include "bandwidth/endpoints.hpp"
#include "cistern/core/allocation_errors.hpp"
#include "cluster/agreement.hpp"
#include "cluster/cluster_state.hpp"
#include "os/numa.hpp"

namespace cistern::detail {
namespace {

using bandwidth::MemoryKind;
using bandwidth::Place;

Allocation allocate_pinned_near(const BenchmarkState& benchmark, const Place& place,
                                const Location& host, std::size_t size_bytes) {
  const std::vector<int>& near = gpu_of(benchmark, place.rank, place.device).numa_nodes;
  if (!host.numa_node && !near.empty() && cpu_of(benchmark, place.rank).numa_nodes.size() > 1) {
    try {
      return {host.with_pinning().with_numa_node(near.front()), size_bytes};
    } catch (const Unavailable&) {
      // A container may not bind memory, but pages go to the node of the thread that pins them.
      return std::async(std::launch::async,
                        [&] {
                          os::run_on_numa_node(near.front());
                          return Allocation(host.with_pinning(), size_bytes);
                        })
          .get();
    }
  }
  return {host.with_pinning(), size_bytes};
}

Allocation allocate_on_host(const BenchmarkState& benchmark, const Place& place,
                            std::size_t size_bytes) {
  // The system would promise the pages, and kill the process when it touches them.
  if (size_bytes > Device::cpu().available_bytes()) throw CpuOutOfMemory(size_bytes);
  Location host;
  host.shareable = place.shared && benchmark.cluster.local_size() > 1;
  host.numa_node = place.numa_node;
  if (place.kind == MemoryKind::HugePages) host.huge_pages = HugePages::Required;
  const Allocation memory = place.kind == MemoryKind::Pinned
                                ? allocate_pinned_near(benchmark, place, host, size_bytes)
                                : Allocation(host, size_bytes);
  std::memset(memory.data(), 0, size_bytes);  // By one thread, so that it lies on one node.
  return memory;
}

cuda::GpuMemory allocate_in_vulkan(const Place& place, std::size_t size_bytes) {
  const Device device = Device::vulkan(place.device.value_or(0));
  if (place.kind == MemoryKind::VulkanHost) return {{Location::staging_for(device), size_bytes}};
  try {
    return {{place.shared ? Location(device).with_sharing() : device, size_bytes}};
  } catch (const ExternalMemoryNotSupported& refusal) {
    return {.allocation = {device, size_bytes}, .shortfall = refusal.what()};
  }
}

cuda::Range range_of(const BenchmarkState& benchmark, const Place& place) {
  const Cluster& cluster = benchmark.cluster;
  if (!place.shared || (cluster.size() == 1 && benchmark.gpus.size() == 1)) return cuda::Range::Gpu;
  return cluster.local_size() == cluster.size() ? cuda::Range::Host : cuda::Range::Fabric;
}

/// In the owner.
cuda::GpuMemory allocate_at(const BenchmarkState& benchmark, const Place& place,
                            std::size_t size_bytes) {
  if (place.kind <= MemoryKind::Pinned) return {allocate_on_host(benchmark, place, size_bytes)};
  if (place.kind >= MemoryKind::Vulkan) return allocate_in_vulkan(place, size_bytes);
  return cuda::allocate_gpu_memory(device_of(gpu_of(benchmark, place.rank, place.device)),
                                   place.kind == MemoryKind::Egm, size_bytes,
                                   range_of(benchmark, place));
}

void join_multicast(BenchmarkState& benchmark, RegionState& region) {
  const Cluster& cluster = benchmark.cluster;
  gpu_of(benchmark, region.place.rank, region.place.device);
  const std::vector<cuda::MulticastMember> members =
      cuda::allocate_multicast(cluster, region.place.rank, benchmark.gpus, region.size_bytes);
  for (const bandwidth::Endpoint& endpoint : benchmark.endpoints) {
    if (endpoint.kind != DeviceKind::Cuda) continue;
    Allocation& address = region.mappings[key_of(endpoint)];
    if (endpoint.rank != cluster.rank()) continue;
    const cuda::MulticastMember& member = members[region.held.size()];
    address = member.address;
    region.held.push_back(member.own);
  }
}

MemoryKind kind_at(const Location& location) {
  if (location.device.kind() == DeviceKind::Cuda) return MemoryKind::Device;
  if (!location.on_host())
    return location.host_access == HostAccess::Cached ? MemoryKind::VulkanHost : MemoryKind::Vulkan;
  if (location.pinned) return MemoryKind::Pinned;
  return location.huge_pages == HugePages::No ? MemoryKind::Host : MemoryKind::HugePages;
}

/// Collective. Tells every rank what the owner has made.
bandwidth::Region announce(BenchmarkState& benchmark, std::shared_ptr<RegionState> region) {
  static std::atomic<std::uint64_t> made = 0;
  const Cluster& cluster = benchmark.cluster;
  const int owner = region->place.rank;
  Location location;
  if (cluster.rank() == owner) {
    location = region->held.front().location();
    region->id = {owner, ++made};
    region->place.numa_node = location.numa_node;
    region->place.shared = location.shareable;
    if (!location.on_host()) region->place.device = location.device.index();
  }
  cluster.broadcast(region->id, owner);
  cluster.broadcast(region->size_bytes, owner);
  cluster.broadcast(region->place, owner);
  cluster.broadcast(region->fabric, owner);
  broadcast_text(cluster, region->shortfall, owner);
  region->endpoint = broadcast_endpoint(benchmark, location.device, owner);
  region->benchmark = benchmark.serial;
  together(cluster, [&] {
    for (const Allocation& memory : region->held) benchmark.contents.write(memory, Pattern());
  });
  return RegionState::wrap(std::move(region));
}

}  // namespace
}  // namespace cistern::detail

namespace cistern::bandwidth {

Region Benchmark::allocate(const Place& place, std::size_t size_bytes) {
  using namespace detail;
  const Cluster& cluster = state_->cluster;
  require_same_call(cluster,
                    digest_of(size_bytes, place.rank, place.kind, place.device.value_or(-1),
                              place.numa_node.value_or(-1), place.shared),
                    "allocate");
  ClusterState::of(cluster).require_rank(place.rank, "bandwidth");
  if (size_bytes == 0) throw InvalidArgument("bandwidth: a region needs at least one byte");
  if (place.numa_node && place.kind > MemoryKind::Pinned) {
    throw InvalidArgument("bandwidth: only host, huge and pinned memory take a NUMA node");
  }

  const auto region = std::make_shared<RegionState>();
  region->place = place;
  region->size_bytes = checked_bytes(size_bytes, 1);
  if (region->multicast()) join_multicast(*state_, *region);
  together(cluster, [&] {
    if (region->multicast() || cluster.rank() != place.rank) return;
    cuda::GpuMemory memory = allocate_at(*state_, place, size_bytes);
    region->held = {memory.allocation};
    region->fabric = memory.fabric;
    region->shortfall = std::move(memory.shortfall);
  });
  return announce(*state_, region);
}

Region Benchmark::adopt(int owner, const Allocation& allocation) {
  using namespace detail;
  const Cluster& cluster = state_->cluster;
  require_same_call(cluster, digest_of(owner), "adopt");
  ClusterState::of(cluster).require_rank(owner, "bandwidth");
  const auto region = std::make_shared<RegionState>();
  region->place = {owner, kind_at(allocation.location())};
  together(cluster, [&] {
    if (cluster.rank() != owner) return;
    if (allocation.size_bytes() == 0 ||
        reinterpret_cast<std::uintptr_t>(allocation.data()) % 16 != 0) {
      throw InvalidArgument("bandwidth: the allocation has ", allocation.size_bytes(), " bytes at ",
                            allocation.data(), "; give at least one, aligned to 16");
    }
    region->held = {allocation};
    region->size_bytes = allocation.size_bytes();
  });
  return announce(*state_, region);
}

}  // namespace cistern::bandwidth
