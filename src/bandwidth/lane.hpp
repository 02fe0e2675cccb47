#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cistern/bandwidth/copy.hpp"
#include "cistern/cluster/cluster.hpp"

namespace cistern::detail {

using LaneClock = std::chrono::steady_clock;
using LaneTime = std::chrono::duration<double>;

/// What a sample asks of each copy.
struct Pace {
  int passes = 1;
  LaneTime time{};
  /// Whether a copy that has done its share goes on until all have. Otherwise the slower ones would
  /// end with the link to themselves.
  bool sustained = false;
  std::optional<LaneTime> latch_timeout;  ///< Nothing for no latch.
};

/// A copy, as a rank that has a part in it sees it.
struct LaneCopy {
  std::size_t index = 0;  ///< In the list that is run.
  View<const std::byte> from;
  View<std::byte> to;
  bandwidth::CopyType type = bandwidth::CopyType::Engine;
  bool multicast = false;
};

/// Runs some of a rank's copies, one sample after another. A sample calls these in their order.
/// The destructor ends a sample that is under way.
class Lane {
 public:
  Lane() = default;
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  virtual ~Lane() = default;

  /// Blocking. Gets ready behind the latch.
  virtual void arm(const Pace& pace) = 0;
  virtual void release(LaneClock::time_point now) = 0;

  /// Never blocks, and is called again within `patience`. Throws only if MPI fails.
  virtual void advance() {}
  virtual std::chrono::microseconds patience() const = 0;

  /// Whether it has done its share, or failed.
  virtual bool reached() const = 0;

  /// Passes that end after this do not count.
  virtual void stop() = 0;
  virtual bool ended() const = 0;

  /// Sets the bytes a second of the copies that this rank has timed, or throws their failure.
  virtual void finish(std::span<double> rates) = 0;
};

using Lanes = std::vector<std::unique_ptr<Lane>>;

/// Blocking and collective. One sample of all ranks' lanes.
void run_sample(const Cluster& cluster, const Lanes& lanes, const Pace& pace,
                std::span<double> rates);

[[noreturn]] void throw_latch_timeout(const Pace& pace, Device device);

/// A team on the CPU, on the processors of `numa_node` if there is one.
std::unique_ptr<Lane> make_thread_lane(const LaneCopy& copy, int threads,
                                       std::optional<int> numa_node);

/// A thread that makes a GPU's copies and waits for them, for those that cannot be queued behind a
/// kernel: Vulkan's, and CUDA's of pageable memory.
std::unique_ptr<Lane> make_blocking_lane(const LaneCopy& copy, Device gpu);

/// This rank's end of a copy with `peer`, for which it has one of the two views. The end that
/// `leads` orders the passes and times them.
std::unique_ptr<Lane> make_mpi_lane(const Cluster& cluster, const LaneCopy& copy, int peer,
                                    bool leads, bool either_on_gpu);

/// Blocking. How many processors a team on that node would have.
int processors_on(int numa_node);

}  // namespace cistern::detail
