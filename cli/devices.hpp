#pragma once

#include <optional>
#include <string>

#include "cistern/core/stream.hpp"
#include "usage_error.hpp"

namespace cistern::cli {

/// The device that `--device` names.
inline Device parse_device(const std::string& text) {
  return check_usage([&] { return Device::parse(text); });
}

/// Likewise, for a command that runs kernels.
inline Device parse_compute_device(const std::string& text) {
  const Device device = parse_device(text);
  if (device.kind() == DeviceKind::Vulkan) {
    throw Unavailable(device.name(), " only holds and copies memory; use --device cpu or cuda");
  }
  return device;
}

/// The one stream of a command. On the CPU it is this thread, which has nothing else to do.
class MainStream {
 public:
  explicit MainStream(Device device) {
    if (!device.is_cpu()) own_.emplace(device);
  }

  operator StreamRef() const { return own_ ? StreamRef(*own_) : inline_stream(); }

 private:
  std::optional<Stream> own_;
};

}  // namespace cistern::cli
