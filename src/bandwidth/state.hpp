#pragma once

#include <map>
#include <tuple>

#include "bandwidth/contents.hpp"
#include "bandwidth/gpu.hpp"
#include "cistern/bandwidth/benchmark.hpp"

namespace cistern::detail {

struct BenchmarkState {
  Cluster cluster;  ///< A duplicate, so that its messages meet none of the caller's.
  std::uint64_t serial = 0;
  std::vector<Device> gpus;  ///< This rank's.
  std::vector<bandwidth::Endpoint> endpoints;
  Contents contents;
  std::uint64_t runs = 0;
};

/// Tells the devices of a job apart.
using DeviceKey = std::tuple<int, DeviceKind, int>;

inline DeviceKey key_of(const bandwidth::Endpoint& endpoint) {
  return {endpoint.rank, endpoint.kind, endpoint.index};
}

struct RegionState {
  static RegionState& of(const bandwidth::Region& region) { return *region.state_; }
  static bandwidth::Region wrap(std::shared_ptr<RegionState> state) {
    return bandwidth::Region(std::move(state));
  }

  bool on_host() const { return endpoint.kind == DeviceKind::Cpu; }
  bool multicast() const { return place.kind == bandwidth::MemoryKind::Multicast; }

  /// What a run fills it with. It differs in each, so that nothing left over can pass.
  std::uint64_t seed(std::uint64_t run) const {
    return scramble(scramble(scramble(id.rank + 1) + id.serial) + run);
  }

  std::uint64_t benchmark = 0;

  // The same in every rank.
  bandwidth::RegionId id;
  std::size_t size_bytes = 0;
  bandwidth::Place place;
  bandwidth::Endpoint endpoint;
  std::optional<cuda::FabricHandle> fabric;
  std::string shortfall;  ///< Why it cannot go as far as the job does.

  /// What this rank fills and checks: the owner's memory, or each GPU's copy of multicast memory.
  std::vector<Allocation> held;

  /// Whether the owner's host has had the handle.
  bool handed_out = false;
  std::optional<ExportedMemory> handle;

  /// Every rank knows which devices have mapped it, and their own ranks have the mappings.
  std::map<DeviceKey, Allocation> mappings;
};

/// Collective. Throws `InvalidArgument` unless `digest`, of the arguments, is the same in all
/// ranks.
void require_same_call(const Cluster& cluster, std::uint64_t digest, const char* operation);

template <class... Values>
std::uint64_t digest_of(Values... values) {
  std::uint64_t digest = 0;
  ((digest = scramble(digest + 1 + static_cast<std::uint64_t>(values))), ...);
  return digest;
}

/// Throws `InvalidArgument` for options out of range, or for a region of another benchmark.
void check_options(const bandwidth::RunOptions& options);
void check_region(const BenchmarkState& benchmark, const bandwidth::Region& region);

double median_of(std::vector<double> values);

}  // namespace cistern::detail
