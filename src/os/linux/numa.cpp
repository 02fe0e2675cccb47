#include "os/numa.hpp"

#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/syscall.h>

#include <array>
#include <climits>

#include "os/linux/descriptor.hpp"
#include "os/linux/kernel_files.hpp"

namespace cistern::os {
namespace {

constexpr int kMostNodes = 1024;  // The most that Linux can be built for.
constexpr int kWordBits = sizeof(unsigned long) * CHAR_BIT;

std::string node_file(int node, const char* name) {
  return "/sys/devices/system/node/node" + std::to_string(node) + '/' + name;
}

}  // namespace

std::vector<int> numa_nodes() {
  const std::vector<int> nodes = numbers_listed(text_of("/sys/devices/system/node/has_memory"));
  return nodes.empty() ? std::vector{0} : nodes;
}

int highest_numa_node() { return numa_nodes().back(); }

int run_on_numa_node(int node) {
  cpu_set_t processors;
  CPU_ZERO(&processors);
  const std::string list = text_of(node_file(node, "cpulist"));
  for (const int processor : numbers_listed(list)) {
    if (processor < CPU_SETSIZE) CPU_SET(processor, &processors);
  }
  const bool no_numa = list.empty() && node == 0 && highest_numa_node() == 0;
  if (!no_numa && sched_setaffinity(0, sizeof processors, &processors) != 0) return 0;
  // The kernel has left out those that a container may not use.
  return sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
}

int current_numa_node() {
  unsigned node = 0;
  getcpu(nullptr, &node);
  return static_cast<int>(node);
}

std::optional<std::size_t> numa_node_bytes(int node) {
  return number_after("MemTotal:", text_of(node_file(node, "meminfo")));
}

bool bind_to_numa_node(void* pages, std::size_t size_bytes, int node) {
  if (node < 0 || node >= kMostNodes) return false;
  std::array<unsigned long, kMostNodes / kWordBits> mask{};
  mask[node / kWordBits] = 1UL << (node % kWordBits);
  // The kernel reads one bit fewer than it is told.
  if (syscall(SYS_mbind, pages, size_bytes, MPOL_BIND, mask.data(), kMostNodes + 1UL, 0U) == 0)
    return true;
  if (errno == EINVAL) return false;
  if (errno == ENOSYS && highest_numa_node() == 0) return node == 0;
  throw_error(errno);
}

}  // namespace cistern::os
