#pragma once

#include <cistern/channel/receiver.hpp>
#include <cistern/channel/sender.hpp>
#include <cistern/partition/runner.hpp>
#include <optional>

namespace dg {

/// Passes each rank's outflow to the next rank downwind. The kernels write it into the channel's
/// slot and read it from there. A single rank is its own neighbour, and needs no channel.
class Halo {
 public:
  /// Collective.
  Halo(const cistern::Cluster& world, cistern::Device device, std::size_t values, bool upwards);

  /// What the runner's arrays `Faces` and `Halo` are first bound to.
  cistern::View<double> view() { return own_.view(); }

  /// Runs `outflow` and then, once the neighbour's faces have come, `residual`.
  void pass(cistern::Runner& runner, cistern::PartitionedKernel& outflow,
            cistern::PartitionedKernel& residual, cistern::StreamRef stream);

 private:
  cistern::Buffer<double> own_;
  std::optional<cistern::Sender> sender_;
  std::optional<cistern::Receiver> receiver_;
};

}  // namespace dg
