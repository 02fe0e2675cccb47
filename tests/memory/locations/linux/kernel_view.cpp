#include "memory/locations/kernel_view.hpp"

#include <gtest/gtest.h>
#include <linux/mempolicy.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>

namespace cistern::test {
namespace {

using Figures = std::map<std::string, std::size_t>;

void read_figure(const std::string& line, Figures& figures) {
  std::istringstream words(line);
  std::string label;
  words >> label;
  words >> figures[label];
}

/// The entry of /proc/self/smaps that holds `address`, in KiB.
Figures figures_of_mapping(const void* address) {
  const auto wanted = reinterpret_cast<unsigned long>(address);
  std::ifstream entries("/proc/self/smaps");
  Figures figures;
  bool inside = false;
  for (std::string line; std::getline(entries, line);) {
    unsigned long begin = 0;
    unsigned long end = 0;
    if (std::sscanf(line.c_str(), "%lx-%lx", &begin, &end) == 2) {
      inside = begin <= wanted && wanted < end;
    } else if (inside) {
      read_figure(line, figures);
    }
  }
  return figures;
}

std::size_t page_count(const Allocation& memory) {
  return (memory.size_bytes() - 1) / getpagesize() + 1;
}

}  // namespace

Pages pages_by_kernel(const Allocation& memory) {
  Figures mapping = figures_of_mapping(memory.data());
  if (mapping["KernelPageSize:"] * 1024 > static_cast<std::size_t>(getpagesize()))
    return Pages::Hugetlb;
  const std::size_t huge = mapping["AnonHugePages:"] + mapping["ShmemPmdMapped:"];
  return huge == mapping.at("Size:") ? Pages::Transparent : Pages::Normal;
}

std::optional<int> bound_node(const Allocation& memory) {
  int policy = MPOL_DEFAULT;
  std::array<unsigned long, 16> nodes{};
  EXPECT_EQ(syscall(SYS_get_mempolicy, &policy, nodes.data(), sizeof nodes * 8, memory.data(),
                    MPOL_F_ADDR),
            0);
  if (policy != MPOL_BIND || !std::has_single_bit(nodes[0])) return std::nullopt;
  return std::countr_zero(nodes[0]);
}

std::set<int> nodes_of_pages(const Allocation& memory) {
  std::set<int> nodes;
  for (std::size_t page = 0; page < page_count(memory); ++page) {
    int node = -1;
    const std::byte* address = static_cast<std::byte*>(memory.data()) + page * getpagesize();
    syscall(SYS_get_mempolicy, &node, nullptr, 0UL, address, MPOL_F_NODE | MPOL_F_ADDR);
    nodes.insert(node);
  }
  return nodes;
}

std::size_t resident_pages(const Allocation& memory) {
  std::vector<unsigned char> resident(page_count(memory));
  EXPECT_EQ(mincore(memory.data(), memory.size_bytes(), resident.data()), 0);
  return std::ranges::count(resident, 1);
}

std::size_t free_hugetlb_bytes() {
  std::ifstream info("/proc/meminfo");
  Figures figures;
  for (std::string line; std::getline(info, line);) read_figure(line, figures);
  return (figures["HugePages_Free:"] - figures["HugePages_Rsvd:"]) * figures["Hugepagesize:"] *
         1024;
}

const char* forbid_other_huge_pages() {
  prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
  return "vm.nr_hugepages";
}

}  // namespace cistern::test
