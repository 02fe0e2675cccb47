#pragma once

#include "partition/runtime/language.hpp"

// Every method adds a row's products from the first column to the last, starting at 0, with one
// rounding each. So all of them give the same bits.

namespace cistern::okl {

#if defined(__CUDACC__) || defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__aarch64__)
CISTERN_FUNCTION float fused(float a, float b, float sum) { return fmaf(a, b, sum); }
CISTERN_FUNCTION double fused(double a, double b, double sum) { return fma(a, b, sum); }
#else
/// This processor would take a hundred times as long to round once.
template <class T>
T fused(T a, T b, T sum) {
  return a * b + sum;
}
#endif

struct NoCode {
  static constexpr bool kWrittenOut = false;
};

/// Any other `Code` has the products written out, in `apply(x, store)`.
template <class T, int Rows, int Columns, Method Way, bool DropsZeros, class Code = NoCode>
struct Matrix {
  using Real = T;
  static constexpr int kRows = Rows;
  static constexpr int kColumns = Columns;
  static constexpr Method kMethod = Way;
  static constexpr bool kDropsZeros = DropsZeros;  ///< So a zero times infinity adds nothing.
  static constexpr bool kWrittenOut = Code::kWrittenOut;

  template <class Store>
  CISTERN_FUNCTION static void apply(const T (&x)[Columns], Store store) {
    Code::apply(x, store);
  }

  /// The product of `x` and the row whose values are `Stride` apart.
  template <int Stride>
  CISTERN_FUNCTION static T dot(const T* row, const T (&x)[Columns]) {
    T sum = 0;
    for (int j = 0; j < Columns; ++j) {
      if (!DropsZeros || row[j * Stride] != 0) sum = fused(row[j * Stride], x[j], sum);
    }
    return sum;
  }

  const T* values;  ///< By columns.
};

template <bool Add, class Out, class Real>
CISTERN_FUNCTION void put(Out& out, Real sum) {
  out = Out(Add ? out + sum : sum);
}

/// One element. Like every method, it reads all of it before it writes, so `out` may be `in`.
template <bool Add, class M, class In, class Out>
CISTERN_FUNCTION void multiply_one(const M& matrix, In* in, Out* out) {
  using Real = typename M::Real;
  Real x[M::kColumns];
  for (int j = 0; j < M::kColumns; ++j) x[j] = Real(in[j]);
  if constexpr (M::kWrittenOut) {
    M::apply(x, [&](int i, Real sum) { put<Add>(out[i], sum); });
  } else {
    for (int i = 0; i < M::kRows; ++i) {
      put<Add>(out[i], M::template dot<M::kRows>(matrix.values + i, x));
    }
  }
}

}  // namespace cistern::okl
