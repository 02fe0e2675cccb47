#include "bandwidth/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cistern::cli::bandwidth {

Plan Machine::in_each_domain(const std::function<Plan(const Sites&)>& plan) const {
  std::map<std::size_t, Sites> parts;
  for (const Site& gpu : gpus()) parts[domains.empty() ? 0 : domains.at(gpu.node)].push_back(gpu);
  Plan whole;
  for (const auto& [domain, sites] : parts)
    std::ranges::move(plan(sites), std::back_inserter(whole));
  return whole;
}

std::vector<std::string> Machine::cut_off_hosts() const {
  std::map<std::size_t, int> sizes;
  for (const auto& [node, domain] : domains) ++sizes[domain];
  std::vector<std::string> sentences;
  for (const Endpoint& host : sizes.size() < domains.size() ? hosts() : std::vector<Endpoint>()) {
    if (!domains.contains(host.node) || sizes[domains.at(host.node)] > 1) continue;
    sentences.push_back(fmt::format("the GPUs of {} reach no other host, though others do: {}",
                                    host.host, unjoined));
  }
  return sentences;
}

Sites Machine::ranks() const {
  Sites sites;
  for (const Endpoint& cpu : endpoints) {
    if (cpu.kind == DeviceKind::Cpu) sites.push_back({{cpu.rank}, cpu.rack, cpu.node});
  }
  return sites;
}

Sites Machine::gpus() const {
  Sites sites;
  for (const Endpoint& gpu : endpoints) {
    if (gpu.kind == DeviceKind::Cuda)
      sites.push_back({{gpu.rank, MemoryKind::Device, gpu.index}, gpu.rack, gpu.node});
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
  std::map<int, std::size_t> counts;
  for (const Site& gpu : gpus()) ++counts[gpu.node];
  std::size_t fullest = 0;
  for (const auto& [node, count] : counts) fullest = std::max(fullest, count);
  for (const Endpoint& host : hosts()) {
    if (counts[host.node] == fullest) continue;
    notes.push_back(fmt::format("{} has {} ranks with a GPU, where others have {}.", host.host,
                                counts[host.node], fullest));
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
