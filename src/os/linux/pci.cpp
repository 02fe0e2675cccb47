#include "os/pci.hpp"

#include <algorithm>
#include <bit>

#include "os/linux/kernel_files.hpp"

namespace cistern::os {
namespace {

int pci_number(const std::filesystem::path& file) {
  return static_cast<int>(number_in(text_of(file)).value_or(0));
}

/// The speeds are 2.5, 5, 8, 16, 32 and 64 GT/s.
int newest_generation(const std::filesystem::path& device) {
  const auto speed = static_cast<unsigned>(pci_number(device / "max_link_speed"));
  return speed == 0 ? 0 : static_cast<int>(std::bit_width(speed)) - 1;
}

}  // namespace

PciSlot pci_slot(const std::string& address, const std::filesystem::path& root) {
  if (address.empty()) return {};
  const std::filesystem::path device = root / "sys/bus/pci/devices" / address;
  PciSlot slot = {.generation = newest_generation(device),
                  .width = pci_number(device / "current_link_width"),
                  .max_width = pci_number(device / "max_link_width")};
  if (const int bridge = newest_generation(device / ".."))
    slot.generation = std::min(slot.generation, bridge);
  if (const int bridge = pci_number(device / "../max_link_width"))
    slot.max_width = std::min(slot.max_width, bridge);
  if (const auto node = number_in(text_of(device / "numa_node")))  // -1 is no number.
    slot.numa_node = static_cast<int>(*node);
  if (slot.width > 32) return {.numa_node = slot.numa_node};  // A device that is no PCIe's.
  return slot;
}

}  // namespace cistern::os
