#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cistern::os {

/// What the system does not tell is zero.
struct PciSlot {
  int generation = 0;  ///< The newest of both the device and its bridge. An idle link runs lower.
  int width = 0;
  int max_width = 0;  ///< Likewise of both.
  std::optional<int> numa_node;
};

/// Of the device at an address such as "0000:17:00.0", from the system's files under `root`.
PciSlot pci_slot(const std::string& address, const std::filesystem::path& root = "/");

}  // namespace cistern::os
