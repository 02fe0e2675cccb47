#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cistern/bandwidth/copy.hpp"
#include "cistern/cluster/cluster.hpp"

namespace cistern::detail {
struct BenchmarkState;
}

namespace cistern::bandwidth {

struct BenchmarkOptions {
  /// This rank's CUDA GPU, or the CPU for none. By default a lone process has all the GPUs of its
  /// host, and each rank of a job has `Cluster::device()`.
  std::optional<Device> device;

  /// The ranks of each rack, by its name. If there are any, every rank is in one.
  std::map<std::string, std::vector<int>> racks;
};

/// Measures copies between the memories of a cluster's ranks.
///
/// The constructor and the blocking calls are collective: every rank makes them in the same order,
/// with the same arguments, from one thread at a time. If one rank fails, all throw its message.
/// `Unavailable` means that the machine cannot do what was asked; the benchmark stays usable.
class Benchmark {
 public:
  static constexpr std::size_t kMaxCopies = 16'384;

  /// Blocking. Each rank has a `device` of its own.
  explicit Benchmark(const Cluster& cluster = Cluster::world(),
                     const BenchmarkOptions& options = {});
  Benchmark(const Benchmark&) = delete;
  Benchmark& operator=(const Benchmark&) = delete;
  ~Benchmark();

  /// Each rank's CPU and then its CUDA GPUs, by rank.
  const std::vector<Endpoint>& endpoints() const;

  /// Blocking.
  Region allocate(const Place& place, std::size_t size_bytes);

  /// Blocking. Takes the `allocation` of rank `owner`, at any location or of your own kind, and
  /// ignores that of the others. It is aligned to 16 bytes. Other ranks of its host can map it if
  /// it is shareable.
  Region adopt(int owner, const Allocation& allocation);

  /// Blocking. Runs the copies at the same instant, and gives their results in the same order.
  /// A destination is in no other copy. Throws `DeviceError` if the latch times out.
  std::vector<Measurement> run(const std::vector<Copy>& copies, const RunOptions& options = {});

  /// Blocking. Has the CPU (`MemoryKind::Host`) or the GPU (`MemoryKind::Device`) of `reader`
  /// follow a chain through `memory`, in steps of 128 bytes. It uses `samples` and `on_sample`.
  Latency latency(const Region& memory, const Place& reader, const RunOptions& options = {});

 private:
  std::unique_ptr<detail::BenchmarkState> state_;
};

}  // namespace cistern::bandwidth
