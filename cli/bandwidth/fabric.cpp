#include "bandwidth/fabric.hpp"

#include <algorithm>

namespace cistern::cli::bandwidth {
namespace {

/// Ranks are numbered along racks, so a host's domain is among the last few, or is the largest.
/// Trying all would take the square of the hosts where there is no fabric.
constexpr std::ptrdiff_t kRecentDomains = 3;

}  // namespace

Probe probe_with(Benchmark& benchmark) {
  return [&benchmark](const Place& from, const Place& to) -> std::string {
    try {
      benchmark.run({{benchmark.allocate(to, 4096), benchmark.allocate(from, 4096)}},
                    {.samples = 1, .sample_time = {}, .latch = false});
      return {};
    } catch (const Unavailable& refusal) {
      return without_module(refusal.what());
    } catch (const DeviceError& failure) {
      return without_module(failure.what());  // If a GPU is broken, the first test will say so.
    }
  };
}

void find_domains(Machine& machine, const Probe& probe) {
  std::vector<Sites> domains;  // The first GPU of each of their hosts.
  for (const Site& gpu : machine.gpus()) {
    if (machine.domains.contains(gpu.node)) continue;
    const auto largest = std::ranges::max_element(domains, {}, &Sites::size);
    std::string refusal;
    auto domain = domains.begin();
    for (; domain != domains.end(); ++domain) {
      if (domain != largest && domains.end() - domain > kRecentDomains) continue;
      refusal = probe(gpu.place, domain->front().place);
      if (refusal.empty()) break;
    }
    if (machine.unjoined.empty()) machine.unjoined = refusal;
    machine.domains[gpu.node] = domain - domains.begin();
    (domain == domains.end() ? domains.emplace_back() : *domain).push_back(gpu);
  }
}

}  // namespace cistern::cli::bandwidth
