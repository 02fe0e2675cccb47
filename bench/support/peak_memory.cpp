#include "support/peak_memory.hpp"

#include <fstream>
#include <string>

#include "cistern/core/error.hpp"

namespace cistern::bench {

void reset_peak() {
  std::ofstream file("/proc/self/clear_refs");
  if (!(file << 5 << std::flush)) throw IoError("/proc/self/clear_refs cannot be written");
}

double peak_mib() {
  std::ifstream file("/proc/self/status");
  for (std::string word; file >> word;) {
    if (double kib = 0; word == "VmHWM:" && file >> kib) return kib / 1024;
  }
  throw IoError("/proc/self/status gives no VmHWM");
}

}  // namespace cistern::bench
