#include <fmt/core.h>

#include "channel/tables.hpp"

namespace cistern::bench {

void print_gpu_table() {
  fmt::print("\nThis build has no CUDA, so the GPU's table is left out.\n");
}

}  // namespace cistern::bench
