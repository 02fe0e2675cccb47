#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cistern/bandwidth/region.hpp"

namespace cistern::bandwidth {

/// Picks the side that runs a copy. Host memory leaves a copy with a GPU's memory to a GPU of its
/// rank.
enum class Direction : std::uint8_t {
  Write,  ///< The source's rank and device.
  Read,   ///< The destination's.
};

enum class CopyType : std::uint8_t {
  Engine,  ///< A GPU's copy engine, or one thread of the CPU.
  Kernel,  ///< A CUDA kernel, or a team of the CPU's threads.
};

/// Between two regions of one size.
struct Copy {
  Region destination;
  Region source;
  Direction direction = Direction::Write;
  CopyType type = CopyType::Engine;
  bool through_mpi = false;  ///< Even if one rank could map the other's memory.
};

/// How the side that ran a copy reached the other's memory.
enum class Route : std::uint8_t {
  Local,      ///< It is the same rank's.
  Handle,     ///< It is another rank's or GPU's on this host, mapped from a file descriptor.
  Fabric,     ///< It is on another host, mapped from a fabric handle.
  Multicast,  ///< Through the switch that joins the GPUs.
  Mpi,        ///< It did not: the owners sent messages.
};

struct RunOptions {
  static constexpr int kMaxSamples = 10'000;
  static constexpr int kMaxPasses = 1'000'000;
  static constexpr int kMaxThreads = 1024;

  int samples = 5;

  /// A sample repeats each copy at least `passes` times, and then until `sample_time` is about up.
  /// A GPU stops sooner if a small copy has run as often as fits behind the latch.
  int passes = 1;
  std::chrono::duration<double> sample_time = std::chrono::milliseconds(25);

  /// Of a team on the CPU. By default, the teams of a rank share out the processors that it has.
  int threads = 0;

  /// Turn it off under a profiler or `CUDA_LAUNCH_BLOCKING`, which wait for each kernel's end.
  bool latch = true;
  std::chrono::duration<double> latch_timeout = std::chrono::seconds(5);

  /// Called in every rank when the copies of a sample have ended, before they are verified.
  std::function<void(int sample)> on_sample;
};

/// The same in every rank. A copied byte counts once.
struct Measurement {
  double bytes_per_second = 0;  ///< The median of `samples`.
  std::vector<double> samples;
  std::optional<double> peak_bytes_per_second;  ///< Of the link, where that is known.

  Endpoint runner;  ///< Of threads that were kept on a NUMA node, it lists that one alone.
  Route route = Route::Local;
  int threads = 0;  ///< If the CPU copied.

  /// Empty, or which bytes of the destination were wrong after a sample.
  std::string fault;
  bool verified() const { return fault.empty(); }
};

/// The time of a load whose address is the result of the last.
struct Latency {
  double seconds = 0;  ///< The median of `samples`.
  std::vector<double> samples;

  Endpoint runner;
  Route route = Route::Local;

  /// Empty, or how the loads went astray.
  std::string fault;
  bool verified() const { return fault.empty(); }
};

}  // namespace cistern::bandwidth
