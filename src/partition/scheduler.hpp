#pragma once

#include "jit/launch.hpp"
#include "partition/okl/translation.hpp"

namespace cistern::detail {

/// Picks the grid and the plan of one stage's launches. Loops stride, so its estimates decide only
/// the speed. Thread-safe.
class Scheduler {
 public:
  /// Blocking. `stage` outlives it. `elements` is the runner's, or empty.
  Scheduler(const okl::Stage& stage, const Kernel& kernel, std::span<const std::size_t> elements);

  /// Sets the launch's grid and last argument. Throws `InvalidArgument` if no block fits.
  void complete(Launch& launch, std::span<const std::optional<std::int64_t>> scalars) const;

  void used_on(StreamRef stream) const { lists_.used_on(stream); }

 private:
  double inner_trips(const okl::Known& known) const;
  void make_lists(std::span<const std::size_t> elements);
  std::vector<unsigned> team_sizes(const std::vector<double>& trips) const;
  std::array<unsigned, 3> lanes(const okl::Known& known) const;
  void plan_for_cpu(okl::Plan& plan, const std::array<double, 3>& outer, double inner) const;
  Grid plan_for_cuda(okl::Plan& plan, const std::array<double, 3>& outer, double inner) const;

  const okl::Stage& stage_;
  const Device device_;
  std::optional<std::int64_t> most_elements_;
  std::size_t workers_ = 0;  // The CPU's threads, or the blocks that the GPU runs at once.
  Buffer<unsigned> lists_;
  okl::Plan listed_ = {};
  unsigned listed_blocks_ = 1;
};

}  // namespace cistern::detail
