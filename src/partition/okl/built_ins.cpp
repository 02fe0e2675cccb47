#include "partition/okl/built_ins.hpp"

#include <string>

namespace cistern::detail::okl {
namespace {

/// `list` has a space on each side of each word.
bool among(std::string_view list, std::string_view word) {
  return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

}  // namespace

const std::string_view kPredefinedMacros = R"(
#define __OKL__ 1
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
#define FLT_EPSILON 0x1p-23F
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep+127F
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp+1023
#define NULL nullptr
)";

bool is_standard_header(std::string_view name) {
  return among(
      " math.h cmath float.h cfloat limits.h climits stdint.h cstdint stddef.h cstddef "
      "stdio.h cstdio stdlib.h cstdlib stdbool.h ",
      name);
}

bool is_built_in_function(std::string_view name) {
  constexpr std::string_view kReal =
      " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 "
      "fabs floor fma fmax fmin fmod hypot log log10 log1p log2 pow rint round rsqrt sin sinh sqrt "
      "tan tanh tgamma trunc ";
  return among(kReal, name) ||
         (name.ends_with('f') && among(kReal, name.substr(0, name.size() - 1))) ||
         among(" abs min max isnan isinf isfinite printf ", name);
}

bool is_built_in_constant(std::string_view name) {
  return among(" true false nullptr INFINITY NAN ", name);
}

std::optional<Type> built_in_type(std::string_view name) {
  Type type = {.text = std::string(name), .is_unsigned = name.starts_with('u') || name == "size_t"};
  if (among(" float2 float3 float4 double2 double3 double4 int2 int3 int4 ", name)) return type;
  if (among(" int8_t uint8_t ", name)) type.bits = 8;
  if (among(" int16_t uint16_t ", name)) type.bits = 16;
  if (among(" int32_t uint32_t uint ", name)) type.bits = 32;
  if (among(" int64_t uint64_t size_t ptrdiff_t ", name)) type.bits = 64;
  return type.bits != 0 ? std::optional(type) : std::nullopt;
}

bool is_type_word(std::string_view name) {
  return among(" void bool char short int long float double signed unsigned ", name);
}

bool is_reserved(std::string_view name) {
  return name == "okl" || name.starts_with("okl_") || name.starts_with("CISTERN_") ||
         name.starts_with("__") || is_type_word(name) || is_built_in_constant(name) ||
         among(
             " alignas alignof and and_eq asm auto bitand bitor break case catch char8_t char16_t "
             "char32_t class co_await co_return co_yield compl concept const const_cast consteval "
             "constexpr constinit continue decltype default delete do dynamic_cast else enum "
             "explicit export extern for friend goto if inline mutable namespace new noexcept not "
             "not_eq operator or or_eq private protected public register reinterpret_cast requires "
             "return sizeof static static_assert static_cast struct switch template this "
             "thread_local throw try typedef typeid typename union using virtual volatile wchar_t "
             "while xor xor_eq ",
             name);
}

}  // namespace cistern::detail::okl
