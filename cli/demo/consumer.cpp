#include <cmath>
#include <limits>

#include "cistern/channel/receiver.hpp"
#include "cistern/points/voxel.hpp"
#include "demo/roles.hpp"
#include "interrupt.hpp"

namespace cistern::cli::demo {
namespace {

/// On the level, to what is higher than a kerb and lower than the sensor.
double nearest_obstacle_m(std::span<const Voxel> voxels) {
  constexpr double kKerbHeight = 0.3;
  double nearest = std::numeric_limits<double>::infinity();
  for (const Voxel& voxel : voxels) {
    const auto [x, y, z] = voxel.mean;
    if (z > kKerbHeight - kSensorHeight && z < 0) nearest = std::min(nearest, std::hypot(x, y));
  }
  return nearest;
}

}  // namespace

void consume(const std::string& prefix, const std::function<void(const Sample&)>& report) {
  Receiver grids(grids_channel(prefix), Location::host());
  while (!interrupted()) {
    const auto grid = grids.receive(kInterruptCheck);
    if (!grid) continue;
    auto sample = grid->metadata<Sample>();
    sample.grid_published_ns = grid->publish_ns();
    sample.grid_received_ns = now_ns();

    const View<const Voxel> voxels = grid->view<Voxel>();
    sample.voxels = voxels.size();
    sample.nearest_m = nearest_obstacle_m(voxels.span());
    sample.bytes.passed += voxels.size_bytes();
    sample.bytes.copied += grids.route().value().copies ? voxels.size_bytes() : 0;
    report(sample);
  }
}

}  // namespace cistern::cli::demo
