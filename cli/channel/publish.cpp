#include "channel/publish.hpp"

#include <fmt/core.h>

#include "cistern/channel/sender.hpp"
#include "cistern/points/io/read_points.hpp"
#include "console.hpp"
#include "devices.hpp"
#include "figures.hpp"
#include "inputs.hpp"
#include "pacer.hpp"

namespace cistern::cli::channel {
namespace {

using Scans = std::vector<PointCloud>;

Scans read_scans(const std::vector<std::string>& files, Device device) {
  const Location location =
      device.kind() == DeviceKind::Cuda ? Location::pinned_host() : Location();
  Scans scans;
  scans.reserve(files.size());
  for (const std::string& file : files) scans.push_back(read_points(input_path(file), location));
  return scans;
}

std::size_t slot_bytes(const Scans& scans) {
  std::size_t largest = 1;  // A slot cannot be empty, though a scan can.
  for (const PointCloud& scan : scans) largest = std::max(largest, scan.view().bytes().size());
  return largest;
}

ChannelStatus await_receivers(Sender& sender, std::size_t count, ChannelTimeout patience) {
  return interruptibly(
      [&](ChannelTimeout timeout) { return sender.wait_for_receivers(count, timeout); }, patience);
}

/// False after an interrupt.
bool gather_receivers(Sender& sender, const PublishRequest& request) {
  if (sender.stats().receivers >= request.receivers) return true;
  print_message(fmt::format("Waiting for {} on channel {}, such as 'cistern voxelize channel:{}'.",
                            counted(request.receivers, "receiver"), request.name, request.name));
  const ChannelStatus status = await_receivers(
      sender, request.receivers,
      request.timeout_s > 0 ? ChannelTimeout(request.timeout_s) : ChannelTimeout::max());
  if (status == ChannelStatus::Timeout) {
    throw IoError("channel ", request.name, ": ", sender.stats().receivers, " of ",
                  counted(request.receivers, "receiver"), " came in ", request.timeout_s,
                  " s; start the rest, raise --timeout or lower --receivers");
  }
  return status == ChannelStatus::Ok;
}

void replay(Sender& sender, const Scans& scans, const PublishRequest& request, StreamRef stream) {
  print_message(fmt::format(
      "Publishing {} on channel {} from {}, {}{}.", counted(scans.size(), "scan"), request.name,
      stream.device().name(),
      request.rate_hz > 0 ? fmt::format("at {} Hz", request.rate_hz) : "as fast as receivers allow",
      request.loop ? ", until Ctrl-C" : ""));
  Pacer pacer(request.rate_hz);
  do {
    for (const PointCloud& scan : scans) {
      const auto send = [&](ChannelTimeout timeout) {
        return sender.send(scan.view(), {.array = kPointsArray, .timeout = timeout}, stream);
      };
      if (!pacer.wait() || interruptibly(send) != ChannelStatus::Ok) return;
    }
    // With no rate and no one to hold it back, a loop would only burn a core.
    if (request.loop && request.rate_hz == 0 && request.receivers > 0) {
      await_receivers(sender, 1, ChannelTimeout::max());
    }
  } while (request.loop);
}

}  // namespace

void publish(const PublishRequest& request) {
  const Device device = parse_device(request.device);
  const Scans scans = read_scans(request.files, device);
  const MainStream stream(device);
  // Before the signals are caught, since nothing else would end a wait for the other ranks.
  const Cluster world = Cluster::world();
  catch_interrupts();
  Sender sender(request.name, Location(device).with_sharing(),
                {.max_frame_bytes = slot_bytes(scans), .cluster = world});
  if (gather_receivers(sender, request)) replay(sender, scans, request, stream);
  sender.flush();
  const SenderStats stats = sender.stats();
  sender.end();
  print_message(fmt::format("{}: {} published, {} dropped by receivers.",
                            interrupted() ? "Interrupted" : "Done",
                            counted(stats.published, "frame"), stats.dropped));
}

}  // namespace cistern::cli::channel
