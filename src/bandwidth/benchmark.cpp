#include <algorithm>
#include <atomic>
#include <cmath>

#include "bandwidth/endpoints.hpp"
#include "cluster/agreement.hpp"
#include "cluster/cluster_state.hpp"

namespace cistern {
namespace {

Cluster duplicate_of(const Cluster& cluster) {
  using detail::ClusterState;
  if (cluster.size() == 1) return cluster;
  return ClusterState::wrap(
      std::make_shared<ClusterState>(ClusterState::of(cluster).group().calls("bandwidth")));
}

std::vector<Device> gpus_to_measure(const Cluster& cluster, std::optional<Device> chosen) {
  if (!chosen && cluster.size() == 1) return Device::all(DeviceKind::Cuda);
  const Device device = chosen ? *chosen : cluster.device();
  if (device.kind() == DeviceKind::Vulkan) {
    throw InvalidArgument("bandwidth: the rank's device is ", device, "; give a CUDA GPU or the ",
                          "CPU, and name Vulkan devices in places");
  }
  return device.is_cpu() ? std::vector<Device>() : std::vector{device};
}

void require_between(const char* option, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InvalidArgument("bandwidth: ", option, " is ", value, "; it must lie between ", least,
                        " and ", static_cast<std::int64_t>(most));
}

}  // namespace

void detail::require_same_call(const Cluster& cluster, std::uint64_t digest,
                               const char* operation) {
  const std::vector<std::uint64_t> all = cluster.all_gather(digest);
  const auto other = std::ranges::find_if(all, [&](auto theirs) { return theirs != all[0]; });
  if (other == all.end()) return;
  throw InvalidArgument("bandwidth: ranks 0 and ", other - all.begin(), " differ in their call of ",
                        operation, "; make the same calls, with the same arguments, in all");
}

void detail::check_options(const bandwidth::RunOptions& options) {
  using bandwidth::RunOptions;
  require_between("samples", options.samples, 1, RunOptions::kMaxSamples);
  require_between("passes", options.passes, 1, RunOptions::kMaxPasses);
  require_between("threads", options.threads, 0, RunOptions::kMaxThreads);
  require_between("sample_time in seconds", options.sample_time.count(), 0, 3600);
  require_between("latch_timeout in seconds", options.latch_timeout.count(), 0, 3600);
}

void detail::check_region(const BenchmarkState& benchmark, const bandwidth::Region& region) {
  if (RegionState::of(region).benchmark == benchmark.serial) return;
  throw InvalidArgument("bandwidth: a region is another benchmark's; allocate it with this one");
}

double detail::median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

namespace bandwidth {

Benchmark::Benchmark(const Cluster& cluster, const BenchmarkOptions& options)
    : state_(new detail::BenchmarkState{.cluster = duplicate_of(cluster)}) {
  static std::atomic<std::uint64_t> made = 0;
  state_->serial = ++made;
  detail::together(state_->cluster,
                   [&] { state_->gpus = gpus_to_measure(cluster, options.device); });
  state_->endpoints = detail::gather_endpoints(*state_, options);
}

Benchmark::~Benchmark() = default;

const std::vector<Endpoint>& Benchmark::endpoints() const { return state_->endpoints; }

RegionId Region::id() const { return state_->id; }
std::size_t Region::size_bytes() const { return state_->size_bytes; }
const Place& Region::place() const { return state_->place; }
const Endpoint& Region::endpoint() const { return state_->endpoint; }

Allocation Region::allocation() const {
  return state_->held.empty() ? Allocation() : state_->held.front();
}

}  // namespace bandwidth
}  // namespace cistern
