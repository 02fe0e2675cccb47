#include <algorithm>
#include <thread>

#include "bandwidth/lane.hpp"
#include "cluster/agreement.hpp"
#include "cluster/cluster_state.hpp"

namespace cistern::detail {
namespace {

Request start_barrier(const Cluster& cluster) {
  if (cluster.size() == 1) return {};
  return Request("bandwidth", mpi().barrier, ClusterState::of(cluster).group().calls("bandwidth"));
}

/// Keeps the lanes going until `done`. It sleeps as long as they allow, since they may need this
/// thread's core.
template <class Done>
void advance_until(const Lanes& lanes, Done done) {
  std::chrono::microseconds patience = std::chrono::milliseconds(1);
  for (const auto& lane : lanes) patience = std::min(patience, lane->patience());
  for (;;) {
    for (const auto& lane : lanes) lane->advance();
    if (done()) return;
    if (patience.count() == 0) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(patience);
    }
  }
}

}  // namespace

void run_sample(const Cluster& cluster, const Lanes& lanes, const Pace& pace,
                std::span<double> rates) {
  cluster.barrier();  // The latch's time must not go on waiting for a rank that is still checking.
  together(cluster, [&] {
    for (const auto& lane : lanes) lane->arm(pace);
  });
  // Ranks may have slept through that agreement. None sleeps in this one, so they leave it as one.
  start_barrier(cluster).wait(Backoff::kForChunk);
  const LaneClock::time_point now = LaneClock::now();
  for (const auto& lane : lanes) lane->release(now);

  advance_until(lanes, [&] { return std::ranges::all_of(lanes, &Lane::reached); });
  Request all_reached = start_barrier(cluster);
  advance_until(lanes, [&] { return all_reached.done(); });
  for (const auto& lane : lanes) lane->stop();
  advance_until(lanes, [&] { return std::ranges::all_of(lanes, &Lane::ended); });

  together(cluster, [&] {
    for (const auto& lane : lanes) lane->finish(rates);
  });
}

void throw_latch_timeout(const Pace& pace, Device device) {
  throw DeviceError("bandwidth: the latch on ", device, " was not released within ",
                    pace.latch_timeout.value().count(),
                    " s, so the copies did not start together; ",
                    "under a profiler or CUDA_LAUNCH_BLOCKING turn the latch off, and otherwise ",
                    "look for a stalled rank");
}

}  // namespace cistern::detail
