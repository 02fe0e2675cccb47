#include "points/cpu/kernels.hpp"

#include <cstdlib>
#include <string>

#include "cistern/core/error.hpp"
#include "points/cpu/finalize_cells.hpp"
#include "points/cpu/quantize_block.hpp"

namespace cistern::detail::cpu {
namespace {

/// Adds in place: ten sums, with what the search needs, are more than the scalar registers hold.
class PortableRegisters {
 public:
  explicit PortableRegisters(PartialSums& sums) : sums_(&sums) {}

  void add(const std::int32_t* offsets) {
    const std::int64_t x = offsets[0];
    const std::int64_t y = offsets[1];
    const std::int64_t z = offsets[2];
    const std::array<std::int64_t, 6> products = {x * x, x * y, x * z, y * y, y * z, z * z};
    for (std::size_t k = 0; k < 6; ++k) sums_->second[k] += products[k];
    const std::array<std::int32_t, 3> point = {offsets[0], offsets[1], offsets[2]};
    for (std::size_t k = 0; k < 3; ++k) sums_->first[k] += point[k];
    ++sums_->count;
  }

  void store(PartialSums& /*sums*/) const {}

 private:
  PartialSums* sums_;
};

}  // namespace

Kernels choose_kernels() {
  std::vector<Kernels> sets = wide_kernels();
  sets.push_back({"portable", quantize_block, accumulate<PortableRegisters>, finalize_cells});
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
