#include "bandwidth/endpoints.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "cluster/agreement.hpp"
#include "os/machine.hpp"
#include "os/numa.hpp"
#include "os/pci.hpp"

namespace cistern::detail {
namespace {

using bandwidth::Endpoint;

/// A lane's bytes a second in each generation, after its line code.
constexpr std::array kLaneRates = {0.0,
                                   2.5e9 / 10,
                                   5e9 / 10,
                                   8e9 * 16 / 130,
                                   16e9 * 16 / 130,
                                   32e9 * 16 / 130,
                                   64e9 / 8 * 242 / 256};

template <class Visit>
void for_fields(Endpoint& e, Visit visit) {
  std::apply(
      [&](auto&... field) { (visit(field), ...); },
      std::tie(e.rank, e.host, e.node, e.rack, e.kind, e.index, e.model, e.uuid, e.pci_address,
               e.numa_nodes, e.pcie_generation, e.link_width, e.max_link_width, e.nvlinks,
               e.host_link_bytes_per_second, e.memory_bytes_per_second));
}

/// Calls `move(address, size)` for a field's bytes, which for a list follow its length.
template <class Move>
auto by_bytes(Move move) {
  return [move]<class Field>(Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      move(&field, sizeof field);
    } else {
      std::size_t length = field.size();
      move(&length, sizeof length);
      field.resize(length);
      if (length > 0) move(field.data(), length * sizeof(typename Field::value_type));
    }
  };
}

std::vector<Endpoint> broadcast_list(const Cluster& cluster, std::vector<Endpoint> list, int root) {
  std::string packed;
  const auto pack = [&](void* from, std::size_t size) {
    packed.append(static_cast<char*>(from), size);
  };
  for (Endpoint& endpoint : list) for_fields(endpoint, by_bytes(pack));
  broadcast_text(cluster, packed, root);

  std::size_t offset = 0;
  const auto unpack = [&](void* to, std::size_t size) {
    std::memcpy(to, packed.data() + std::exchange(offset, offset + size), size);
  };
  for (list.clear(); offset < packed.size();) for_fields(list.emplace_back(), by_bytes(unpack));
  return list;
}

/// `endpoint` has the rank's part.
Endpoint describe(Endpoint endpoint, Device device) {
  const DeviceProperties properties = device.properties();
  const os::PciSlot slot = os::pci_slot(properties.pci_address);
  endpoint.kind = device.kind();
  endpoint.index = device.index();
  endpoint.model = properties.model;
  endpoint.uuid = properties.uuid;
  endpoint.pci_address = properties.pci_address;
  endpoint.numa_nodes = device.is_cpu() ? os::numa_nodes() : std::vector<int>();
  if (slot.numa_node) endpoint.numa_nodes = {*slot.numa_node};
  endpoint.pcie_generation = slot.generation;
  endpoint.link_width = slot.width;
  endpoint.max_link_width = slot.max_width;
  const bool by_pcie = device.kind() != DeviceKind::Cuda || cuda::describe_links(device, endpoint);
  if (by_pcie && !properties.integrated && endpoint.pcie_generation < std::ssize(kLaneRates)) {
    endpoint.host_link_bytes_per_second = kLaneRates[endpoint.pcie_generation] *
                                          std::max(endpoint.link_width, endpoint.max_link_width);
  }
  return endpoint;
}

std::string rack_of(const Cluster& cluster, const bandwidth::BenchmarkOptions& options) {
  if (options.racks.empty()) return {};
  std::vector<std::string> racks(cluster.size());
  for (const auto& [rack, ranks] : options.racks) {
    if (rack.empty()) throw InvalidArgument("bandwidth: a rack has no name; give it one");
    for (const int rank : ranks) {
      if (rank < 0 || rank >= cluster.size()) {
        throw InvalidArgument("bandwidth: rack '", rack, "' lists rank ", rank, "; use 0 to ",
                              cluster.size() - 1);
      }
      if (!racks[rank].empty() && racks[rank] != rack) {
        throw InvalidArgument("bandwidth: rank ", rank, " is in racks '", racks[rank], "' and '",
                              rack, "'; keep it in one");
      }
      racks[rank] = rack;
    }
  }
  if (const auto left = std::ranges::find(racks, ""); left != racks.end()) {
    throw InvalidArgument("bandwidth: rank ", left - racks.begin(),
                          " is in no rack; list every rank, or none");
  }
  return racks[cluster.rank()];
}

Endpoint this_rank(const Cluster& cluster) {
  const char* chosen = std::getenv("CISTERN_HOST_ID");
  Endpoint endpoint = {.rank = cluster.rank(),
                       .host = chosen != nullptr && *chosen != 0 ? chosen : os::host_name()};
  while (cluster.scope(endpoint.node) != Scope::Local) ++endpoint.node;
  return endpoint;
}

}  // namespace

std::vector<Endpoint> gather_endpoints(const BenchmarkState& benchmark,
                                       const bandwidth::BenchmarkOptions& options) {
  const Cluster& cluster = benchmark.cluster;
  std::vector<Endpoint> mine;
  together(cluster, [&] {
    Endpoint rank = this_rank(cluster);
    rank.rack = rack_of(cluster, options);
    mine.push_back(describe(rank, Device::cpu()));
    for (const Device gpu : benchmark.gpus) mine.push_back(describe(rank, gpu));
  });
  std::vector<Endpoint> all;
  for (int rank = 0; rank < cluster.size(); ++rank) {
    std::ranges::move(broadcast_list(cluster, mine, rank), std::back_inserter(all));
  }
  return all;
}

Endpoint broadcast_endpoint(const BenchmarkState& benchmark, Device device, int owner) {
  std::vector<Endpoint> one;
  together(benchmark.cluster, [&] {
    if (benchmark.cluster.rank() != owner) return;
    const auto known = std::ranges::find(benchmark.endpoints,
                                         DeviceKey(owner, device.kind(), device.index()), key_of);
    one = {known != benchmark.endpoints.end() ? *known
                                              : describe(cpu_of(benchmark, owner), device)};
  });
  return broadcast_list(benchmark.cluster, one, owner).front();
}

const Endpoint& cpu_of(const BenchmarkState& benchmark, int rank) {
  const auto found = std::ranges::find(benchmark.endpoints, rank, &Endpoint::rank);
  if (found != benchmark.endpoints.end()) return *found;
  throw InvalidArgument("bandwidth: there is no rank ", rank, "; use 0 to ",
                        benchmark.cluster.size() - 1);
}

const Endpoint& gpu_of(const BenchmarkState& benchmark, int rank, std::optional<int> index) {
  cpu_of(benchmark, rank);
  for (const Endpoint& endpoint : benchmark.endpoints) {
    if (endpoint.rank == rank && endpoint.kind == DeviceKind::Cuda &&
        endpoint.index == index.value_or(endpoint.index))
      return endpoint;
  }
  throw Unavailable("bandwidth: rank ", rank, " has no CUDA GPU",
                    index ? " of index " + std::to_string(*index) : "",
                    "; cistern doctor shows those of a host");
}

Device device_of(const Endpoint& endpoint) {
  if (endpoint.kind == DeviceKind::Cpu) return Device::cpu();
  return endpoint.kind == DeviceKind::Cuda ? Device::cuda(endpoint.index)
                                           : Device::vulkan(endpoint.index);
}

}  // namespace cistern::detail
