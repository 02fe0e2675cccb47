#include "os/memory_limits.hpp"

#include <algorithm>

#include "os/windows/system.hpp"

namespace cistern::os {

MemoryLimits memory_limits(const std::filesystem::path& /*root*/) {
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  check(GlobalMemoryStatusEx(&status));
  // The second figure counts memory and the page file together.
  return {
      .total_bytes = status.ullTotalPhys,
      .available_bytes = status.ullAvailPhys,
      .swap_bytes = std::max(status.ullTotalPageFile, status.ullTotalPhys) - status.ullTotalPhys};
}

}  // namespace cistern::os
