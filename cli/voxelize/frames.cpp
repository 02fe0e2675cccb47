#include "listener.hpp"
#include "voxelize/output.hpp"
#include "voxelize/report.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {
namespace {

double age_ms(const Frame& frame) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  // In floating point, since the sender may have written any number.
  return std::chrono::duration<double, std::milli>(now).count() -
         static_cast<double>(frame.publish_ns()) / 1e6;
}

}  // namespace

void run_on_channel(const std::string& name, const Request& request) {
  require_outputs(request, request.output ? numbered(*request.output, 0) : request.output);
  const Device device = parse_compute_device(request.device);
  const bool writes_each = request.output && request.output->find(kFrameMark) != std::string::npos;
  Voxelizer voxelizer(device, request.grid);
  Listener listener(name, request.listen, voxelizer.pool());
  Outcome last;
  listener.listen([&](const Frame& frame, const AnyView& points) {
    const Arrival arrival{.frame = listener.frames(),
                          .sequence = frame.sequence(),
                          .dropped = listener.receiver().stats().dropped,
                          .latency_ms = age_ms(frame),
                          .copied = listener.receiver().route().value().copies};
    const bool had_voxels = arrival.frame == 0 || last.grid.summary().voxels > 0;
    last = {};
    last = voxelizer.build({&points, 1});
    if (writes_each)
      write_output(last.grid, request.grid, numbered(*request.output, arrival.frame));
    report_frame(request, device, last.grid.summary(), last.cost, arrival);
    if (had_voxels) explain_if_empty(last.grid.summary(), request.grid);
  });
  if (!request.output || writes_each) return;
  if (listener.frames() == 0)
    throw IoError("no frame came, so there is no grid for ", *request.output);
  write_output(last.grid, request.grid, *request.output);
}

}  // namespace cistern::cli::voxelize
