#include "os/numa.hpp"

#include <bit>
#include <numeric>

#include "os/machine.hpp"
#include "os/windows/pages.hpp"

namespace cistern::os {
namespace {

/// The system does not always ask: Wine allocates on any node that it is told.
bool has_node(int node) { return node >= 0 && node <= highest_numa_node(); }

}  // namespace

std::vector<int> numa_nodes() {
  std::vector<int> nodes(highest_numa_node() + 1);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

int highest_numa_node() {
  ULONG highest = 0;
  GetNumaHighestNodeNumber(&highest);
  return static_cast<int>(highest);
}

int current_numa_node() {
  if (highest_numa_node() == 0) return 0;
  PROCESSOR_NUMBER processor{};
  GetCurrentProcessorNumberEx(&processor);
  USHORT node = 0;
  return GetNumaProcessorNodeEx(&processor, &node) != FALSE ? node : 0;
}

int run_on_numa_node(int node) {
  if (!has_node(node)) return 0;
  if (highest_numa_node() == 0) return hardware_threads();
  GROUP_AFFINITY processors{};
  const bool moved = GetNumaNodeProcessorMaskEx(static_cast<USHORT>(node), &processors) != FALSE &&
                     processors.Mask != 0 &&
                     SetThreadGroupAffinity(GetCurrentThread(), &processors, nullptr) != FALSE;
  return moved ? std::popcount(processors.Mask) : 0;
}

std::optional<std::size_t> numa_node_bytes(int /*node*/) { return std::nullopt; }

DWORD preferred_node(std::optional<int> node) {
  return node && has_node(*node) ? *node : NUMA_NO_PREFERRED_NODE;
}

bool bind_to_numa_node(void* /*pages*/, std::size_t /*size_bytes*/, int node) {
  return has_node(node);
}

}  // namespace cistern::os
