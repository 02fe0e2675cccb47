#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace cistern {

enum class DeviceKind : std::uint8_t { Cpu, Cuda };

/// The CPU or one GPU. A small value; any `Device` that exists names hardware that is present.
class Device {
 public:
  static constexpr Device cpu() { return {DeviceKind::Cpu, 0}; }

  /// Throws `Unavailable`, with the remedy, if the build, the driver or that GPU is missing.
  static Device cuda(int index = 0);

  /// The first CUDA GPU that Cistern supports, or else the CPU.
  static Device best();

  /// Reads "auto", "cpu", "cuda" or "cuda:N". Throws `InvalidArgument` for any other text.
  static Device parse(std::string_view text);

  /// The CPU, then every supported GPU.
  static std::vector<Device> all();

  constexpr DeviceKind kind() const { return kind_; }
  constexpr int index() const { return index_; }
  constexpr bool is_cpu() const { return kind_ == DeviceKind::Cpu; }

  /// "cpu" or "cuda:N", as `parse` reads it.
  std::string name() const;

  /// The product's name, such as "NVIDIA H100 80GB HBM3".
  std::string model() const;

  friend constexpr bool operator==(Device, Device) = default;

 private:
  constexpr Device(DeviceKind kind, int index) : kind_(kind), index_(index) {}

  DeviceKind kind_;
  int index_;
};

std::ostream& operator<<(std::ostream& out, Device device);

}  // namespace cistern
