#include <fmt/core.h>

#include "bandwidth/endpoints.hpp"
#include "bandwidth/reach.hpp"
#include "cluster/agreement.hpp"

namespace cistern::detail {
namespace {

// About 10 ms each. They are odd, so that no walk ends where it began.
constexpr int kCpuSteps = (1 << 17) + 1;
constexpr int kGpuSteps = (1 << 14) + 1;

const bandwidth::Endpoint& reader_of(const BenchmarkState& benchmark, const RegionState& region,
                                     const bandwidth::Place& reader) {
  using bandwidth::MemoryKind;
  if (region.size_bytes < 2 * Chain::kLinkBytes) {
    throw InvalidArgument("bandwidth: a chain needs ", 2 * Chain::kLinkBytes,
                          " bytes, and the region has ", region.size_bytes);
  }
  if (region.multicast() || region.endpoint.kind == DeviceKind::Vulkan) {
    throw InvalidArgument("bandwidth: a chain lies in host, device or EGM memory");
  }
  if (reader.kind == MemoryKind::Host) return cpu_of(benchmark, reader.rank);
  if (reader.kind != MemoryKind::Device) {
    throw InvalidArgument("bandwidth: the reader of a chain is of the kind Host or Device");
  }
  if (region.on_host() && region.place.kind != MemoryKind::Pinned) {
    throw Unavailable("bandwidth: a kernel cannot reach pageable memory; pin it");
  }
  return gpu_of(benchmark, reader.rank, reader.device);
}

}  // namespace
}  // namespace cistern::detail

namespace cistern::bandwidth {

Latency Benchmark::latency(const Region& memory, const Place& reader, const RunOptions& options) {
  using namespace detail;
  const Cluster& cluster = state_->cluster;
  RegionState& region = RegionState::of(memory);
  require_same_call(cluster,
                    digest_of(region.seed(0), reader.rank, reader.kind, reader.device.value_or(-1),
                              options.samples),
                    "latency");
  check_options(options);
  check_region(*state_, memory);
  Latency result = {.runner = reader_of(*state_, region, reader)};
  result.route = route_to(region, result.runner);
  const Allocation mapped = reach(*state_, region, result.runner);
  const Chain chain(region.size_bytes, region.seed(++state_->runs));
  together(cluster, [&] {
    for (const Allocation& own : region.held) state_->contents.write(own, chain);
  });

  // Each walk goes on from the last, through links that no cache has seen. The first is a warm-up.
  const int steps = result.runner.kind == DeviceKind::Cpu ? kCpuSteps : kGpuSteps;
  result.samples.resize(options.samples);
  std::uint64_t link = 0;
  for (int sample = -1; sample < options.samples; ++sample) {
    together(cluster, [&] {
      if (!mapped) return;
      const Walk walk = state_->contents.walk(mapped, device_of(result.runner), chain, link, steps);
      for (int step = 0; step < steps; ++step) link = chain.after(link);
      if (sample >= 0) result.samples[sample] = walk.seconds / steps;
      if (walk.end == link || !result.verified()) return;
      result.fault = fmt::format("{} loads led to link {} and not {}", steps, walk.end, link);
    });
    together(cluster, [&] {
      if (sample >= 0 && options.on_sample) options.on_sample(sample);
    });
  }
  cluster.broadcast(std::span(result.samples), result.runner.rank);
  broadcast_text(cluster, result.fault, result.runner.rank);
  result.seconds = median_of(result.samples);
  return result;
}

}  // namespace cistern::bandwidth
