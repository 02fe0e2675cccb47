#include "points/cpu/kernels.hpp"

#include <cstdlib>
#include <string>

#include "cistern/core/error.hpp"
#include "points/cpu/finalize_cells.hpp"
#include "points/cpu/quantize_block.hpp"

namespace cistern::detail::cpu {
namespace {

std::int32_t accumulate(const PointBlock& block, const std::uint16_t* entries, PartialSums* sums) {
  std::int32_t counts = 0;
  for (std::size_t i = 0, size = block.size; i < size; ++i) {
    const std::int64_t x = block.offsets[3 * i];
    const std::int64_t y = block.offsets[3 * i + 1];
    const std::int64_t z = block.offsets[3 * i + 2];
    const std::array<std::int64_t, 6> products = {x * x, x * y, x * z, y * y, y * z, z * z};
    PartialSums& sum = sums[entries[i]];
    for (std::size_t k = 0; k < 6; ++k) sum.second[k] += products[k];
    for (std::size_t k = 0; k < 3; ++k) sum.first[k] += block.offsets[3 * i + k];
    counts |= ++sum.count;
  }
  return counts;
}

}  // namespace

Kernels choose_kernels() {
  std::vector<Kernels> sets = wide_kernels();
  sets.push_back({"portable", quantize_block, accumulate, finalize_cells});
  const char* wanted = std::getenv("CISTERN_CPU_VECTORS");
  if (wanted == nullptr || *wanted == '\0') return sets.front();

  std::string names;
  for (const Kernels& set : sets) {
    if (set.name == wanted) return set;
    names.append(names.empty() ? "" : ", ").append(set.name);
  }
  throw Unavailable("builder: CISTERN_CPU_VECTORS is '", wanted, "', but this processor runs ",
                    names, "; name one of those or unset it");
}

}  // namespace cistern::detail::cpu
