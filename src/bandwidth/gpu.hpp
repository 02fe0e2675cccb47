#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "bandwidth/lane.hpp"
#include "bandwidth/pattern.hpp"

// What the module asks of CUDA. A build without it has no GPU to ask these of.

namespace cistern::detail::cuda {

/// Names memory in every host of an NVLink domain. It has no pointers.
struct FabricHandle {
  std::array<std::byte, 64> bytes{};
  std::uint64_t whole_bytes = 0;
};

/// How far memory must be able to go.
enum class Range : std::uint8_t { Gpu, Host, Fabric };

struct GpuMemory {
  Allocation allocation;  ///< Shareable if its host can have it.
  std::optional<FabricHandle> fabric;
  std::string shortfall;  ///< Why its range is less than was asked for.
};

/// A GPU's own memory, or with `egm` that of its NUMA node, with as much of `range` as it can have.
GpuMemory allocate_gpu_memory(Device gpu, bool egm, std::size_t size_bytes, Range range);

/// Maps such memory, whichever GPU's it is. Throws `Unavailable` if `user` cannot reach it.
Allocation map_for(Device user, const ExportedMemory& exported);
Allocation map_for(Device user, const FabricHandle& handle, std::size_t size_bytes);

/// One GPU's part in a multicast object.
struct MulticastMember {
  Allocation own;      ///< Where writes land.
  Allocation address;  ///< What it writes to.
};

/// Collective. Joins the `gpus` of all ranks, and gives this rank's parts in their order.
std::vector<MulticastMember> allocate_multicast(const Cluster& cluster, int owner,
                                                const std::vector<Device>& gpus,
                                                std::size_t size_bytes);

/// Fills in what CUDA and NVML tell of its links and memory. False if its way to host memory is
/// not PCIe.
bool describe_links(Device gpu, bandwidth::Endpoint& endpoint);

/// All of a rank's copies that one GPU queues.
std::unique_ptr<Lane> make_gpu_lane(Device gpu, const std::vector<LaneCopy>& copies);

// Blocking, on memory that the stream's GPU reaches.
void write_pattern(View<std::byte> bytes, const Pattern& pattern, StreamRef stream);
Damage find_damage(View<const std::byte> bytes, const Pattern& pattern, View<Damage> scratch,
                   StreamRef stream);
void write_chain(View<std::byte> bytes, const Chain& chain, StreamRef stream);
Walk walk_chain(View<const std::byte> bytes, const Chain& chain, std::uint64_t start, int steps,
                View<Walk> scratch, StreamRef stream);

}  // namespace cistern::detail::cuda
