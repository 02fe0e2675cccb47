#include <immintrin.h>

#include "points/cpu/finalize_cells.hpp"
#include "points/cpu/kernels.hpp"
#include "points/cpu/quantize_block.hpp"

// Functions name their instructions one by one. With a flag for the whole file, the linker could
// pick its copy of a shared inline function for processors that cannot run it.
#define CISTERN_AVX2 [[gnu::target("avx2"), gnu::flatten]]
#define CISTERN_AVX512 [[gnu::target("avx512f,avx512dq,avx512vl,avx512bw"), gnu::flatten]]

namespace cistern::detail::cpu {
namespace {

/// x, y, z of a point, then whatever follows them.
__m128i load_offsets(const PointBlock& block, std::size_t point) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(&block.offsets[3 * point]));
}

CISTERN_AVX2 void quantize_avx2(const PointSource& points, const GridRules& rules,
                                PointBlock& block, LaneBounds<double>& bounds) {
  quantize_block(points, rules, block, bounds);
}

CISTERN_AVX2 std::int32_t accumulate_avx2(const PointBlock& block, const std::uint16_t* entries,
                                          PartialSums* sums) {
  // The multiplication reads every other 32-bit lane: xx, xy, xz, yy, then yz, zz.
  const __m256i left = _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 1, 1);
  const __m256i right = _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 1, 1);
  __m128i counts = _mm_setzero_si128();
  for (std::size_t i = 0, size = block.size; i < size; ++i) {
    const __m128i xyz = load_offsets(block, i);
    const __m256 twice = _mm256_castsi256_ps(_mm256_broadcastsi128_si256(xyz));
    const __m256i four = _mm256_mul_epi32(_mm256_castps_si256(_mm256_permutevar_ps(twice, left)),
                                          _mm256_castps_si256(_mm256_permutevar_ps(twice, right)));
    const __m128i two = _mm_mul_epi32(_mm_shuffle_epi32(xyz, _MM_SHUFFLE(2, 2, 1, 1)),
                                      _mm_shuffle_epi32(xyz, _MM_SHUFFLE(2, 2, 2, 2)));
    auto* half = reinterpret_cast<__m256i*>(&sums[entries[i]]);
    auto* quarters = reinterpret_cast<__m128i*>(half + 1);
    const __m128i first = _mm_add_epi32(quarters[1], _mm_blend_epi32(xyz, _mm_set1_epi32(1), 0x8));
    *half = _mm256_add_epi64(*half, four);
    quarters[0] = _mm_add_epi64(quarters[0], two);
    quarters[1] = first;
    counts = _mm_or_si128(counts, first);
  }
  return _mm_extract_epi32(counts, 3);
}

CISTERN_AVX2 std::size_t finalize_avx2(std::span<const CellRef> refs, const Cell* cells,
                                       const GridRules& rules, Voxel* voxels) {
  return finalize_cells(refs, cells, rules, voxels);
}

CISTERN_AVX512 void quantize_avx512(const PointSource& points, const GridRules& rules,
                                    PointBlock& block, LaneBounds<double>& bounds) {
  quantize_block(points, rules, block, bounds);
}

CISTERN_AVX512 std::int32_t accumulate_avx512(const PointBlock& block, const std::uint16_t* entries,
                                              PartialSums* sums) {
  // The multiplication reads the low half of each 64-bit lane: xx, xy, xz, yy, yz, zz.
  const __m512i left = _mm512_setr_epi64(0, 0, 0, 1, 1, 2, 0, 0);
  const __m512i right = _mm512_setr_epi64(0, 1, 2, 1, 2, 2, 0, 0);
  constexpr __mmask16 kCoordinates = 0x7777;
  constexpr __mmask16 kEvenLanes = 0x5555;
  constexpr __mmask8 kSecond = 0x3F;
  __m512i counts = _mm512_setzero_si512();
  for (std::size_t i = 0, size = block.size; i < size; ++i) {
    const __m512i xyz1 =
        _mm512_mask_broadcast_i32x4(_mm512_set1_epi32(1), kCoordinates, load_offsets(block, i));
    const __m512i products =
        _mm512_maskz_mul_epi32(kSecond, _mm512_maskz_permutexvar_epi32(kEvenLanes, left, xyz1),
                               _mm512_maskz_permutexvar_epi32(kEvenLanes, right, xyz1));
    PartialSums* sum = &sums[entries[i]];
    const __m512i before = _mm512_load_si512(sum);
    const __m512i first = _mm512_add_epi32(before, xyz1);
    _mm512_store_si512(sum, _mm512_mask_add_epi64(first, kSecond, before, products));
    counts = _mm512_or_si512(counts, first);
  }
  PartialSums all;
  _mm512_store_si512(&all, counts);
  return all.count;
}

CISTERN_AVX512 std::size_t finalize_avx512(std::span<const CellRef> refs, const Cell* cells,
                                           const GridRules& rules, Voxel* voxels) {
  return finalize_cells(refs, cells, rules, voxels);
}

}  // namespace

std::vector<Kernels> wide_kernels() {
  __builtin_cpu_init();  // A builder may be made before the constructors of the runtime have run.
  std::vector<Kernels> sets;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    sets.push_back({"avx512", quantize_avx512, accumulate_avx512, finalize_avx512});
  }
  if (__builtin_cpu_supports("avx2")) {
    sets.push_back({"avx2", quantize_avx2, accumulate_avx2, finalize_avx2});
  }
  return sets;
}

}  // namespace cistern::detail::cpu
