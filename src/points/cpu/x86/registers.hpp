#pragma once

#include <immintrin.h>

#include "points/cpu/sums.hpp"

// Functions name their instructions one by one. With a flag for a whole file, the linker could
// pick that file's copy of a shared inline function for processors that cannot run it.
#define CISTERN_AVX2 gnu::target("avx2")
#define CISTERN_AVX512 gnu::target("avx512f,avx512dq,avx512vl,avx512bw")

// The `Registers` of `LocalTable::add`. They read one number past a point's three offsets, and put
// the 1 that counts the point in its place. Their multiplications take every other 32-bit lane.

namespace cistern::detail::cpu {

class Avx2Registers {
 public:
  [[CISTERN_AVX2]] explicit Avx2Registers(const PartialSums& sums)
      : xx_to_yy_(_mm256_load_si256(reinterpret_cast<const __m256i*>(&sums.second[0]))),
        yz_zz_(_mm_load_si128(reinterpret_cast<const __m128i*>(&sums.second[4]))),
        first_and_count_(_mm_load_si128(reinterpret_cast<const __m128i*>(&sums.first))) {}

  [[CISTERN_AVX2]] void add(const std::int32_t* offsets) {
    const __m256i twice =
        _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(offsets)));
    const __m128i xyz = _mm256_castsi256_si128(twice);
    const __m256i xxxy = pick(twice, _mm256_setr_epi64x(0, 0, 0, 1));
    const __m256i xyzy = pick(twice, _mm256_setr_epi64x(0, 1, 2, 1));
    const __m128i yz = _mm_shuffle_epi32(xyz, _MM_SHUFFLE(2, 2, 1, 1));
    const __m128i zz = _mm_shuffle_epi32(xyz, _MM_SHUFFLE(2, 2, 2, 2));
    xx_to_yy_ = _mm256_add_epi64(xx_to_yy_, _mm256_mul_epi32(xxxy, xyzy));
    yz_zz_ = _mm_add_epi64(yz_zz_, _mm_mul_epi32(yz, zz));
    first_and_count_ = _mm_add_epi32(first_and_count_, _mm_blend_epi32(xyz, _mm_set1_epi32(1), 8));
  }

  [[CISTERN_AVX2]] void store(PartialSums& sums) const {
    _mm256_store_si256(reinterpret_cast<__m256i*>(&sums.second[0]), xx_to_yy_);
    _mm_store_si128(reinterpret_cast<__m128i*>(&sums.second[4]), yz_zz_);
    _mm_store_si128(reinterpret_cast<__m128i*>(&sums.first), first_and_count_);
  }

 private:
  [[CISTERN_AVX2]] static __m256i pick(__m256i twice, __m256i axes) {
    return _mm256_castps_si256(_mm256_permutevar_ps(_mm256_castsi256_ps(twice), axes));
  }

  __m256i xx_to_yy_;
  __m128i yz_zz_;
  __m128i first_and_count_;
};

class Avx512Registers {
 public:
  [[CISTERN_AVX512]] explicit Avx512Registers(const PartialSums& sums)
      : sums_(_mm512_load_si512(&sums)) {}

  [[CISTERN_AVX512]] void add(const std::int32_t* offsets) {
    const __m512i xyz1 = _mm512_mask_broadcast_i32x4(
        _mm512_set1_epi32(1), 0x7777, _mm_loadu_si128(reinterpret_cast<const __m128i*>(offsets)));
    const __m512i xxxyyz = pick(xyz1, _mm512_setr_epi64(0, 0, 0, 1, 1, 2, 0, 0));
    const __m512i xyzyzz = pick(xyz1, _mm512_setr_epi64(0, 1, 2, 1, 2, 2, 0, 0));
    constexpr __mmask8 kSecond = 0x3F;
    sums_ = _mm512_mask_add_epi64(_mm512_add_epi32(sums_, xyz1), kSecond, sums_,
                                  _mm512_maskz_mul_epi32(kSecond, xxxyyz, xyzyzz));
  }

  [[CISTERN_AVX512]] void store(PartialSums& sums) const { _mm512_store_si512(&sums, sums_); }

 private:
  [[CISTERN_AVX512]] static __m512i pick(__m512i xyz1, __m512i axes) {
    return _mm512_maskz_permutexvar_epi32(0x5555, axes, xyz1);
  }

  __m512i sums_;
};

}  // namespace cistern::detail::cpu
