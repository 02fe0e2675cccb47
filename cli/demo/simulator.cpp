#include <cstddef>

#include "cistern/channel/sender.hpp"
#include "cistern/memory/copy.hpp"
#include "demo/roles.hpp"
#include "devices.hpp"
#include "inputs.hpp"
#include "lidar.hpp"
#include "pacer.hpp"

namespace cistern::cli::demo {
namespace {

using simulator::Return;

FrameLayout scan_layout(std::size_t points) {
  static const ElementType type({{"x", DType::Float32, 0},
                                 {"y", DType::Float32, 4},
                                 {"z", DType::Float32, 8},
                                 {"intensity", DType::Float32, offsetof(Return, intensity)}},
                                sizeof(Return));
  return FrameLayout().add(kPointsArray, type, {points});
}

/// A metre a scan, and back to the start at the end of the houses.
simulator::Vector sensor_at(std::uint64_t scan) {
  return {static_cast<double>(scan % 100) - 50, -1.5, kSensorHeight};
}

}  // namespace

void simulate(const std::string& prefix, Device device, double rate_hz) {
  const simulator::Scene street = simulator::street();
  const MainStream stream(device);
  const FrameLayout largest = scan_layout(simulator::kMaxReturns);
  Buffer<Return> staging(Location::staging_for(device), simulator::kMaxReturns);
  Sender scans(scans_channel(prefix), Location(device).with_sharing(),
               {.max_frame_bytes = largest.size_bytes()});
  interruptibly([&](ChannelTimeout timeout) { return scans.wait_for_receivers(1, timeout); });

  Pacer pacer(rate_hz);
  for (std::uint64_t scan = 0; pacer.wait(); ++scan) {
    auto loan = interruptibly([&](ChannelTimeout timeout) { return scans.loan(largest, timeout); });
    if (!loan) return;
    const View<Return> slot = loan->array<Return>(kPointsArray).flatten();
    Sample sample;
    if (device.is_cpu()) {
      sample.points = simulator::scan(street, sensor_at(scan), slot.span());
    } else {
      StreamRef(stream).wait();  // For the last scan to have left `staging`.
      sample.points = simulator::scan(street, sensor_at(scan), staging.span());
      copy(staging.view().slice(0, sample.points), slot.slice(0, sample.points), stream);
      sample.bytes.scan_filled = sample.points * sizeof(Return);
    }
    loan->describe(scan_layout(sample.points));
    loan->set_metadata(sample);
    scans.publish(std::move(*loan), stream);
  }
}

}  // namespace cistern::cli::demo
