#pragma once

#include <iosfwd>

#include "cistern/core/device.hpp"

namespace cistern {

/// Where memory lives. A `Device` converts to its own memory.
struct Location {
  Device device = Device::cpu();
  bool pinned = false;  ///< Page-locked host memory, which every GPU can read and write.

  constexpr Location() = default;
  constexpr Location(Device owner) : device(owner) {}

  static constexpr Location host() { return {}; }

  static constexpr Location pinned_host() {
    Location location;
    location.pinned = true;
    return location;
  }

  /// The host memory that `device` reads fastest: pinned for a GPU, plain for the CPU.
  static constexpr Location staging_for(Device device) {
    return device.is_cpu() ? host() : pinned_host();
  }

  constexpr bool on_host() const { return device.is_cpu(); }

  /// Whether code that runs on `user` can dereference an address here.
  bool reachable_from(Device user) const { return user == device || pinned; }

  friend constexpr bool operator==(Location, Location) = default;
};

std::ostream& operator<<(std::ostream& out, Location location);

}  // namespace cistern
