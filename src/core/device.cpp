#include "cistern/core/device.hpp"

#include <charconv>
#include <ostream>

#include "cistern/core/error.hpp"
#include "core/backend.hpp"

namespace cistern {

Device Device::cuda(int index) {
  const Device device(DeviceKind::Cuda, index);
  if (const std::optional<std::string> obstacle = detail::cuda_backend().obstacle(index)) {
    throw Unavailable(device.name(), ": ", *obstacle);
  }
  return device;
}

Device Device::best() {
  const std::vector<Device> devices = all();
  return devices.size() > 1 ? devices[1] : cpu();
}

Device Device::parse(std::string_view text) {
  if (text == "auto") return best();
  if (text == "cpu") return cpu();
  if (text == "cuda") return cuda();
  constexpr std::string_view kPrefix = "cuda:";
  if (text.starts_with(kPrefix)) {
    const char* end = text.data() + text.size();
    int index = 0;
    const auto [stop, error] = std::from_chars(text.data() + kPrefix.size(), end, index);
    if (error == std::errc() && stop == end && index >= 0) return cuda(index);
  }
  throw InvalidArgument("device: '", text, "' is not a device; use auto, cpu, cuda or cuda:N");
}

std::vector<Device> Device::all() {
  std::vector<Device> devices = {cpu()};
  detail::Backend& gpus = detail::cuda_backend();
  for (int index = 0; index < gpus.device_count(); ++index) {
    if (!gpus.obstacle(index)) devices.push_back({DeviceKind::Cuda, index});
  }
  return devices;
}

std::string Device::name() const { return is_cpu() ? "cpu" : "cuda:" + std::to_string(index_); }

std::string Device::model() const { return detail::backend_of(*this).model(*this); }

std::ostream& operator<<(std::ostream& out, Device device) { return out << device.name(); }

}  // namespace cistern
