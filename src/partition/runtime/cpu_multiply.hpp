#pragma once

#include "partition/runtime/cpu_team.hpp"
#include "partition/runtime/matrix.hpp"

namespace cistern::okl {

#if defined(__AVX512F__)
constexpr int kVectorBytes = 64;
constexpr int kVectorRegisters = 32;
#elif defined(__AVX__)
constexpr int kVectorBytes = 32;
constexpr int kVectorRegisters = 16;
#else
constexpr int kVectorBytes = 16;
constexpr int kVectorRegisters = 16;
#endif

/// A panel is `kHigh` vectors of rows for `kWide` elements, whose sums stay in registers. The last
/// vector overlaps the one before it, so the matrix needs no padding and no copy.
template <class M>
struct Panels {
  using Real = typename M::Real;

  static constexpr int lanes_for(int most) { return most > M::kRows ? lanes_for(most / 2) : most; }
  static constexpr int kLanes = lanes_for(kVectorBytes / sizeof(Real));
  static constexpr int kVectors = (M::kRows + kLanes - 1) / kLanes;
  static constexpr int kMostHigh = kVectorRegisters / 4 - 1;
  static constexpr int kCount = (kVectors + kMostHigh - 1) / kMostHigh;
  static constexpr int kHigh = (kVectors + kCount - 1) / kCount;
  /// Such a product is hardly more than a copy, and memory serves it best in short steps.
  static constexpr bool kTiny = M::kRows <= 4 && M::kColumns <= 4;
  static constexpr int kWide = kTiny        ? 4
                               : kHigh == 1 ? 8
                               : kHigh == 2 ? kVectorRegisters / 4
                                            : (kVectorRegisters - 1 - kHigh) / kHigh;

  typedef Real Vector __attribute__((vector_size(kLanes * sizeof(Real))));

  /// The compiler may not fuse on its own, since a kernel's sums must round as CUDA's do.
  [[gnu::always_inline]] static Vector fuse(Vector a, Vector b, Vector sum) {
#if defined(__x86_64__) && defined(__FMA__)
    if constexpr (sizeof(Vector) >= 16 && sizeof(Real) == 8) {
      asm("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
      return sum;
    } else if constexpr (sizeof(Vector) >= 16) {
      asm("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
      return sum;
    }
#endif
    for (int lane = 0; lane < kLanes; ++lane) sum[lane] = fused(a[lane], b[lane], sum[lane]);
    return sum;
  }

  /// A column's share of the elements that come later. The processor's own prefetcher runs only on
  /// misses, so memory would rest while a panel is worked out.
  template <int Wide, class In, class Out>
  [[gnu::always_inline]] static void fetch_ahead(In* in, Out* out, int column) {
    constexpr int kInBytes = Wide * sizeof(In);
    constexpr int kOutBytes = (Wide * M::kRows * sizeof(Out) + M::kColumns - 1) / M::kColumns;
    constexpr int kAheadBytes = kTiny ? 768 : 4096;
    for (int at = 0; at < kInBytes; at += 64) {
      __builtin_prefetch((const char*)in + kAheadBytes + column * kInBytes + at);
    }
    for (int at = 0; at < kOutBytes; at += 64) {
      __builtin_prefetch((const char*)out + kAheadBytes + column * kOutBytes + at, 1);
    }
  }

  /// False, with nothing written, if a zero that should have been dropped may have made a NaN.
  /// `out` is `target`, or a buffer for it.
  template <int Wide, class In, class Out>
  [[gnu::always_inline]] static bool apply(const Real* matrix, int panel, In* in, Real* out,
                                           Out* target) {
    const auto row = [&](int high) {
      return fewer((panel * kHigh + high) * kLanes, M::kRows - kLanes);
    };
    Vector sums[Wide][kHigh] = {};
    for (int j = 0; j < M::kColumns; ++j) {
      if (panel == 0) fetch_ahead<Wide>(in, target, j);
      Vector column[kHigh];
#pragma GCC unroll 8
      for (int h = 0; h < kHigh; ++h)
        __builtin_memcpy(&column[h], matrix + j * M::kRows + row(h), sizeof(Vector));
#pragma GCC unroll 16
      for (int e = 0; e < Wide; ++e) {
        const Vector x = Real(in[e * M::kColumns + j]) - Vector{};
#pragma GCC unroll 8
        for (int h = 0; h < kHigh; ++h) sums[e][h] = fuse(column[h], x, sums[e][h]);
      }
    }
    if constexpr (M::kDropsZeros) {
      Vector all = {};
#pragma GCC unroll 32
      for (int at = 0; at < Wide * kHigh; ++at) all += sums[at / kHigh][at % kHigh];
      bool numbers = true;
      for (int lane = 0; lane < kLanes; ++lane) numbers &= all[lane] == all[lane];
      if (!numbers) return false;
    }
#pragma GCC unroll 32
    for (int at = 0; at < Wide * kHigh; ++at) {
      const Vector sum = sums[at / kHigh][at % kHigh];
      __builtin_memcpy(out + at / kHigh * M::kRows + row(at % kHigh), &sum, sizeof sum);
    }
    return true;
  }
};

template <bool Add, int Wide, class M, class In, class Out>
[[gnu::always_inline]] inline void multiply_panels(const M& matrix, In* in, Out* out) {
  using Real = typename M::Real;
  constexpr bool kDirect = !Add && Panels<M>::kCount == 1 && __is_same(Out, Real);
  bool done = true;
  if constexpr (kDirect) {
    done = Panels<M>::template apply<Wide>(matrix.values, 0, in, out, out);
  } else {
    Real sums[Wide * M::kRows];
    for (int panel = 0; panel < Panels<M>::kCount && done; ++panel) {
      done = Panels<M>::template apply<Wide>(matrix.values, panel, in, sums, out);
    }
    for (int at = 0; done && at < Wide * M::kRows; ++at) put<Add>(out[at], sums[at]);
  }
  for (int e = 0; !done && e < Wide; ++e)
    multiply_one<Add>(matrix, in + e * M::kColumns, out + e * M::kRows);
}

/// All of the team's threads call it.
template <bool Add, class M, class In, class Out>
[[gnu::noinline]] void multiply(const Team& team, const M matrix, In* in, Out* out, long count) {
  auto [e, end] = team.inner(count > 0 ? count : 0);
  if constexpr (M::kMethod == Method::Panels) {
    constexpr int kWide = Panels<M>::kWide;
    for (; e + kWide <= end; e += kWide)
      multiply_panels<Add, kWide>(matrix, in + e * M::kColumns, out + e * M::kRows);
    for (; e < end; ++e) multiply_panels<Add, 1>(matrix, in + e * M::kColumns, out + e * M::kRows);
  } else {
    for (; e < end; ++e) multiply_one<Add>(matrix, in + e * M::kColumns, out + e * M::kRows);
  }
}

}  // namespace cistern::okl
