#include "cistern/channel/receiver.hpp"
#include "cistern/channel/sender.hpp"
#include "cistern/memory/transfer.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "demo/roles.hpp"
#include "devices.hpp"
#include "inputs.hpp"
#include "interrupt.hpp"
#include "lidar.hpp"

namespace cistern::cli::demo {

void build_grids(const std::string& prefix, Device device) {
  const MainStream stream(device);
  const Pool pool(device);
  VoxelGridBuilder builder(pool);
  VoxelGrid grid;

  // The simulator starts when this process joins, so the consumer must be there by then.
  const std::size_t max_voxels = simulator::kMaxReturns / builder.options().min_points;
  Sender grids(grids_channel(prefix), Location::staging_for(device).with_sharing(),
               {.max_frame_bytes = max_voxels * sizeof(Voxel)});
  interruptibly([&](ChannelTimeout timeout) { return grids.wait_for_receivers(1, timeout); });
  Receiver scans(scans_channel(prefix), pool);

  while (!interrupted()) {
    const auto scan = scans.receive(kInterruptCheck, stream);
    if (!scan) continue;
    auto sample = scan->metadata<Sample>();
    sample.scan_published_ns = scan->publish_ns();
    sample.scan_received_ns = now_ns();

    builder.build(scan->array(kPointsArray), grid, stream);
    const std::size_t voxels = download(grid.resident_count(), stream)[0];
    auto loan =
        interruptibly([&](ChannelTimeout timeout) { return grids.loan<Voxel>(voxels, timeout); });
    if (!loan) return;
    copy(grid.resident_voxels().slice(0, voxels), loan->view(), stream);

    sample.bytes.passed += scan->bytes().size();
    sample.bytes.copied += scans.route().value().copies ? scan->bytes().size() : 0;
    sample.bytes.grid_filled = voxels * sizeof(Voxel);
    loan->set_metadata(sample);
    grids.publish(std::move(*loan), stream);
  }
}

}  // namespace cistern::cli::demo
