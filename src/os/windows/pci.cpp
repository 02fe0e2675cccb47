#include "os/pci.hpp"

namespace cistern::os {

PciSlot pci_slot(const std::string& /*address*/, const std::filesystem::path& /*root*/) {
  return {};
}

}  // namespace cistern::os
