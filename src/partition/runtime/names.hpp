#pragma once

#include "partition/runtime/language.hpp"

/// What a kernel may use without declaring it, with the same overloads on both backends. Its text
/// is in a namespace within this one, where it may define the same names.
namespace cistern::okl::names {

CISTERN_FUNCTION float real_for(float x) { return x; }
template <class T>
CISTERN_FUNCTION double real_for(T x) {
  return double(x);
}

// As in <cmath>, the arguments are taken as float if all of them are, and else as double.
#define CISTERN_REAL(name)                         \
  template <class... Each>                         \
  CISTERN_FUNCTION auto name(Each... each) {       \
    using Real = decltype((real_for(each) + ...)); \
    return ::name(Real(each)...);                  \
  }
// clang-format off
CISTERN_REAL(acos) CISTERN_REAL(acosh) CISTERN_REAL(asin) CISTERN_REAL(asinh)
CISTERN_REAL(atan) CISTERN_REAL(atan2) CISTERN_REAL(atanh) CISTERN_REAL(cbrt)
CISTERN_REAL(ceil) CISTERN_REAL(copysign) CISTERN_REAL(cos) CISTERN_REAL(cosh)
CISTERN_REAL(erf) CISTERN_REAL(erfc) CISTERN_REAL(exp) CISTERN_REAL(exp2)
CISTERN_REAL(expm1) CISTERN_REAL(fabs) CISTERN_REAL(floor) CISTERN_REAL(fma)
CISTERN_REAL(fmax) CISTERN_REAL(fmin) CISTERN_REAL(fmod) CISTERN_REAL(hypot)
CISTERN_REAL(log) CISTERN_REAL(log10) CISTERN_REAL(log1p) CISTERN_REAL(log2)
CISTERN_REAL(pow) CISTERN_REAL(rint) CISTERN_REAL(round) CISTERN_REAL(sin)
CISTERN_REAL(sinh) CISTERN_REAL(sqrt) CISTERN_REAL(tan) CISTERN_REAL(tanh)
CISTERN_REAL(tgamma) CISTERN_REAL(trunc)
// clang-format on
#undef CISTERN_REAL

                                        template <class T>
                                        CISTERN_FUNCTION auto rsqrt(T x) {
  return 1 / sqrt(x);
}

CISTERN_FUNCTION float rsqrtf(float x) { return rsqrt(x); }

template <class T>
CISTERN_FUNCTION auto abs(T x) {
  return x <= 0 ? 0 - x : +x;
}

/// Like `fmin` and `fmax`, these prefer a number to a NaN.
template <class A, class B>
CISTERN_FUNCTION auto min(A a, B b) {
  return b < a || a != a ? b : a;
}

template <class A, class B>
CISTERN_FUNCTION auto max(A a, B b) {
  return a < b || a != a ? b : a;
}

template <class T>
struct Two {
  T x, y;
};
template <class T>
struct Three {
  T x, y, z;
};
template <class T>
struct Four {
  T x, y, z, w;
};

using uint = unsigned;
using int2 = Two<int>;
using int3 = Three<int>;
using int4 = Four<int>;
using float2 = Two<float>;
using float3 = Three<float>;
using float4 = Four<float>;
using double2 = Two<double>;
using double3 = Three<double>;
using double4 = Four<double>;
using std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::ptrdiff_t;
using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, std::size_t;

}  // namespace cistern::okl::names
