#include "bandwidth/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cistern::cli::bandwidth {

Sites Machine::ranks() const {
  Sites sites;
  for (const Endpoint& cpu : endpoints) {
    if (cpu.kind == DeviceKind::Cpu) sites.push_back({{cpu.rank}, cpu.rack});
  }
  return sites;
}

Sites Machine::gpus() const {
  Sites sites;
  for (const Endpoint& gpu : endpoints) {
    if (gpu.kind == DeviceKind::Cuda)
      sites.push_back({{gpu.rank, MemoryKind::Device, gpu.index}, gpu.rack});
  }
  return sites;
}

std::vector<Endpoint> Machine::hosts() const {
  std::vector<Endpoint> first = endpoints;
  std::erase_if(first,
                [](const Endpoint& e) { return e.kind != DeviceKind::Cpu || e.rank != e.node; });
  return first;
}

std::size_t Machine::distinct_gpus() const {
  std::set<decltype(Uuid::bytes)> seen;
  for (const Endpoint& gpu : endpoints) {
    if (gpu.kind == DeviceKind::Cuda) seen.insert(gpu.uuid.bytes);
  }
  return seen.size();
}

std::vector<std::string> Machine::notes() const {
  std::vector<std::string> notes;
  if (distinct_gpus() < gpus().size()) {
    notes.push_back("Ranks share a GPU: copies between them stay in its memory, and take turns.");
  }
  for (const Endpoint& gpu : endpoints) {
    if (gpu.link_width > 0 && gpu.link_width < gpu.max_link_width) {
      notes.push_back(fmt::format("{} on {} uses {} of its {} PCIe lanes.", label(gpu), gpu.host,
                                  gpu.link_width, gpu.max_link_width));
    }
    int most = 0;
    for (const Endpoint& other : endpoints) {
      if (other.model == gpu.model) most = std::max(most, other.nvlinks);
    }
    if (gpu.nvlinks < most) {
      notes.push_back(fmt::format("{} on {} has {} NVLinks up, where others have {}.", label(gpu),
                                  gpu.host, gpu.nvlinks, most));
    }
  }
  return notes;
}

}  // namespace cistern::cli::bandwidth
