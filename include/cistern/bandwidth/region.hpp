#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "cistern/bandwidth/endpoint.hpp"
#include "cistern/memory/allocation.hpp"

namespace cistern::detail {
struct RegionState;
}

namespace cistern::bandwidth {

enum class MemoryKind : std::uint8_t {
  Host,
  HugePages,
  Pinned,      ///< On the NUMA node that is nearest to its GPU, where there are several.
  Device,      ///< A CUDA GPU's own.
  Egm,         ///< Memory of the NUMA node nearest to a CUDA GPU, which that GPU maps.
  Multicast,   ///< A destination alone. What is written to it lands on every GPU of the benchmark.
  Vulkan,      ///< A Vulkan device's own.
  VulkanHost,  ///< A Vulkan device's staging memory.
};

/// Where to allocate.
struct Place {
  int rank = 0;
  MemoryKind kind = MemoryKind::Host;
  std::optional<int> device;     ///< A CUDA or Vulkan index in that rank; by default its first.
  std::optional<int> numa_node;  ///< For the first three kinds.
  /// Whether other ranks and GPUs can map it. Without, it is the system's plainest of its kind.
  bool shared = true;

  friend constexpr bool operator==(const Place&, const Place&) = default;
};

/// Unique in a job.
struct RegionId {
  int rank = 0;
  std::uint64_t serial = 0;

  friend constexpr bool operator==(const RegionId&, const RegionId&) = default;
};

/// Memory that one rank owns and every rank can name. A `Benchmark` makes it, and overwrites it in
/// each run. Copies name the same memory, which goes when all ranks have let go.
class Region {
 public:
  // With no move operations, no region is ever empty.
  Region(const Region&) = default;
  Region& operator=(const Region&) = default;

  RegionId id() const;
  int owner() const { return id().rank; }
  std::size_t size_bytes() const;

  /// With what was left to the benchmark filled in.
  const Place& place() const;

  /// The CPU or the GPU that it belongs to.
  const Endpoint& endpoint() const;

  /// The memory, in its owner, and nothing in other ranks. Of multicast memory, the copy on this
  /// rank's first GPU.
  Allocation allocation() const;

 private:
  friend struct detail::RegionState;

  explicit Region(std::shared_ptr<detail::RegionState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::RegionState> state_;
};

}  // namespace cistern::bandwidth
