#include "bandwidth/reach.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bandwidth/endpoints.hpp"
#include "cluster/agreement.hpp"

namespace cistern::detail {
namespace {

using bandwidth::Endpoint;
using bandwidth::MemoryKind;
using bandwidth::Route;

[[noreturn]] void throw_unreachable(const Endpoint& user, const RegionState& region,
                                    const std::string& why) {
  const auto label = [](const Endpoint& endpoint) {
    const std::string device = endpoint.kind == DeviceKind::Cpu
                                   ? "the CPU"
                                   : fmt::format("{}:{}", name(endpoint.kind), endpoint.index);
    return fmt::format("{} of rank {}", device, endpoint.rank);
  };
  throw Unavailable("bandwidth: ", label(user), " cannot reach the memory of ",
                    label(region.endpoint), ": ", why);
}

void require_common_api(const RegionState& region, const Endpoint& user) {
  const Endpoint& home = region.endpoint;
  if (region.on_host()) return;
  if (user.kind == DeviceKind::Cpu) throw_unreachable(user, region, "it is a GPU's");
  if (user.kind == DeviceKind::Vulkan && home.kind == DeviceKind::Cuda) {
    throw_unreachable(user, region, "Vulkan maps no CUDA memory; turn the direction round");
  }
  if (home.kind == DeviceKind::Vulkan && (home.uuid != user.uuid || home.node != user.node)) {
    throw_unreachable(user, region, "Vulkan memory stays on its GPU; send it through MPI");
  }
}

Allocation map_region(const RegionState& region, Route route, Device user) {
  if (route == Route::Fabric) return cuda::map_for(user, region.fabric.value(), region.size_bytes);
  const ExportedMemory& handle = region.handle.value();
  if (region.endpoint.kind == DeviceKind::Cuda) return cuda::map_for(user, handle);
  if (!region.on_host()) return import_memory(handle, user);
  const bool pin = region.place.kind == MemoryKind::Pinned && user.kind() == DeviceKind::Cuda;
  return import_memory(handle, pin ? Location::pinned_host() : Location::host());
}

bool in_host_memory(const RegionState& region) {
  return region.on_host() || region.place.kind == MemoryKind::Egm ||
         region.place.kind == MemoryKind::VulkanHost;
}

}  // namespace

Route route_to(const RegionState& region, const Endpoint& user) {
  if (region.multicast()) {
    if (region.mappings.contains(key_of(user))) return Route::Multicast;
    throw_unreachable(user, region, "multicast memory is written by a CUDA GPU of the benchmark");
  }
  const Endpoint& home = region.endpoint;
  if (key_of(home) == key_of(user) || (region.on_host() && home.rank == user.rank))
    return Route::Local;
  require_common_api(region, user);
  const bool same_host = home.node == user.node;
  if (same_host ? region.place.shared : region.fabric.has_value())
    return same_host ? Route::Handle : Route::Fabric;
  if (!region.shortfall.empty()) throw_unreachable(user, region, region.shortfall);
  throw_unreachable(
      user, region,
      same_host ? "it is not shareable" : "it is on another host, and has no fabric handle");
}

Way way_of(const BenchmarkState& benchmark, const bandwidth::Copy& copy) {
  const bool writes = copy.direction == bandwidth::Direction::Write;
  const RegionState& picked = RegionState::of(writes ? copy.source : copy.destination);
  const RegionState& other = RegionState::of(writes ? copy.destination : copy.source);
  const bool apart = picked.endpoint.node != other.endpoint.node;
  if (copy.through_mpi || (apart && (picked.on_host() || other.on_host()) && !other.multicast()))
    return {picked.endpoint, Route::Mpi};

  Endpoint runner = picked.endpoint;
  if (picked.on_host() && !other.on_host()) {
    if (other.id.rank != picked.id.rank && other.endpoint.kind == DeviceKind::Vulkan)
      throw_unreachable(runner, other,
                        "its own device must run the copy; turn the direction round");
    runner = other.id.rank == picked.id.rank && !other.multicast()
                 ? other.endpoint
                 : gpu_of(benchmark, picked.id.rank, picked.place.device);
  }
  const bool pageable = std::ranges::any_of(std::array{&picked, &other}, [](const auto* region) {
    return region->on_host() && region->place.kind != MemoryKind::Pinned;
  });
  if (copy.type == bandwidth::CopyType::Kernel && runner.kind == DeviceKind::Vulkan) {
    throw Unavailable("bandwidth: a Vulkan device only copies with its engine; use that type");
  }
  if (copy.type == bandwidth::CopyType::Kernel && runner.kind == DeviceKind::Cuda && pageable) {
    throw Unavailable(
        "bandwidth: a kernel cannot reach pageable memory; pin it, or use the engine");
  }
  if (copy.type == bandwidth::CopyType::Engine && runner.kind == DeviceKind::Cuda &&
      in_host_memory(picked) && in_host_memory(other)) {
    throw Unavailable("bandwidth: CUDA has the CPU copy from host memory to host memory, be it ",
                      "EGM; use a kernel");
  }
  return {runner, std::max(route_to(picked, runner), route_to(other, runner))};
}

Allocation reach(const BenchmarkState& benchmark, RegionState& region, const Endpoint& user) {
  const Cluster& cluster = benchmark.cluster;
  const Route route = route_to(region, user);
  const bool here = user.rank == cluster.rank();
  if (route == Route::Local) return here ? region.held.front() : Allocation();
  if (const auto known = region.mappings.find(key_of(user)); known != region.mappings.end())
    return known->second;

  if (route == Route::Handle && !region.handed_out) {
    std::optional<ExportedMemory> exported;
    together(cluster, [&] {
      if (cluster.rank() == region.id.rank) exported = export_memory(region.held.front());
    });
    try {
      region.handle = share_exported(cluster, region.id.rank, [&] { return std::move(*exported); });
    } catch (const IoError& failure) {
      throw Error(failure.what());  // Every rank knows of it, which an `IoError` does not promise.
    }
    region.handed_out = true;
  }
  Allocation mapping;
  together(cluster, [&] {
    if (here) mapping = map_region(region, route, device_of(user));
  });
  return region.mappings[key_of(user)] = mapping;
}

std::optional<double> peak_of(const bandwidth::Copy& copy, const Way& way) {
  if (way.route > Route::Handle || way.runner.kind == DeviceKind::Cpu) return std::nullopt;
  const RegionState& from = RegionState::of(copy.source);
  const RegionState& to = RegionState::of(copy.destination);
  const Endpoint& one = (in_host_memory(from) ? to : from).endpoint;
  const Endpoint& other = (in_host_memory(from) ? from : to).endpoint;
  double peak = 0;
  if (in_host_memory(from) != in_host_memory(to)) {
    // Another GPU's EGM may be reached through that GPU.
    const bool own_link = other.kind == DeviceKind::Cpu || other.uuid == one.uuid;
    if (one.uuid == way.runner.uuid && own_link) peak = one.host_link_bytes_per_second;
  } else if (!in_host_memory(from) && one.uuid == other.uuid) {
    peak = one.memory_bytes_per_second / 2;  // Each byte is read and written.
  } else if (!in_host_memory(from) && one.nvlinks == 0 && other.nvlinks == 0) {
    peak = std::min(one.host_link_bytes_per_second, other.host_link_bytes_per_second);
  }
  return peak > 0 ? std::optional(peak) : std::nullopt;
}

}  // namespace cistern::detail
