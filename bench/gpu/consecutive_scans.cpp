#include <fmt/core.h>

#include "cistern/points/voxel_grid_builder.hpp"
#include "gpu/staged.hpp"
#include "gpu/tables.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

constexpr int kScans = 50;
constexpr int kRuns = 30;

/// A builder with a stream and a grid of its own.
class Lane {
 public:
  explicit Lane(const Pool& pool) : stream_(pool.device()), builder_(pool) {}

  void start(const AnyView& scan) { builder_.build(scan, grid_, stream_); }
  void finish() { grid_.download(stream_); }

 private:
  Stream stream_;
  VoxelGridBuilder builder_;
  VoxelGrid grid_;
};

void in_turn(Lane& lane, const AnyView& scan) {
  for (int i = 0; i < kScans; ++i) {
    lane.start(scan);
    lane.finish();
  }
}

/// Starts each scan before it waits for the one before.
void overlapped(std::array<Lane, 2>& lanes, const AnyView& scan) {
  lanes[0].start(scan);
  for (int i = 0; i < kScans; ++i) {
    if (i + 1 < kScans) lanes[(i + 1) % 2].start(scan);
    lanes[i % 2].finish();
  }
}

std::string per_scan(const Timing& all) {
  return to_string({all.median_us / kScans, all.p10_us / kScans, all.p90_us / kScans});
}

}  // namespace

void print_consecutive_scans(Device device) {
  const StagedCloud cloud(read_scan("vls128.pcd"), Stream(device));
  const AnyView scan = cloud.view(Placement::HostToHost);
  const Pool pool(device);
  std::array<Lane, 2> lanes = {Lane(pool), Lane(pool)};
  const std::vector<Timing> timings =
      measure({[&] { in_turn(lanes[0], scan); }, [&] { overlapped(lanes, scan); }}, kRuns);
  fmt::print(
      "\nConsecutive scans of `vls128.pcd`, host to host, per scan: {} with one builder, {} with "
      "two builders on two streams.\n",
      per_scan(timings[0]), per_scan(timings[1]));
}

}  // namespace cistern::bench
