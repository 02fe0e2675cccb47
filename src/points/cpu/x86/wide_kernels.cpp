#include "points/cpu/finalize_cells.hpp"
#include "points/cpu/kernels.hpp"
#include "points/cpu/quantize_block.hpp"
#include "points/cpu/x86/registers.hpp"

namespace cistern::detail::cpu {
namespace {

// Each of these inlines all that it calls, and so compiles it for its own instructions.

template <auto Kernel, class... Args>
[[CISTERN_AVX2, gnu::flatten]] auto with_avx2(Args... args) {
  return Kernel(args...);
}

template <auto Kernel, class... Args>
[[CISTERN_AVX512, gnu::flatten]] auto with_avx512(Args... args) {
  return Kernel(args...);
}

}  // namespace

std::vector<Kernels> wide_kernels() {
  __builtin_cpu_init();  // A builder may be made before the constructors of the runtime have run.
  std::vector<Kernels> sets;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    sets.push_back({"avx512", with_avx512<quantize_block>, with_avx512<accumulate<Avx512Registers>>,
                    with_avx512<finalize_cells>});
  }
  if (__builtin_cpu_supports("avx2")) {
    sets.push_back({"avx2", with_avx2<quantize_block>, with_avx2<accumulate<Avx2Registers>>,
                    with_avx2<finalize_cells>});
  }
  return sets;
}

}  // namespace cistern::detail::cpu
