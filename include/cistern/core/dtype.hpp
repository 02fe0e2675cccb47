#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace cistern {

/// The type of a scalar, as a run-time value.
enum class DType : std::uint8_t {
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float32,
  Float64,
};

std::size_t size_bytes(DType dtype);

/// The name that NumPy uses, such as "float32".
std::string_view name(DType dtype);

template <class T>
concept Scalar = (std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) ||
                 std::is_same_v<T, float> || std::is_same_v<T, double>;

template <Scalar T>
constexpr DType dtype_of() {
  constexpr bool kSigned = std::is_signed_v<T>;
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? DType::Float32 : DType::Float64;
  } else if constexpr (sizeof(T) == 1) {
    return kSigned ? DType::Int8 : DType::UInt8;
  } else if constexpr (sizeof(T) == 2) {
    return kSigned ? DType::Int16 : DType::UInt16;
  } else if constexpr (sizeof(T) == 4) {
    return kSigned ? DType::Int32 : DType::UInt32;
  } else {
    return kSigned ? DType::Int64 : DType::UInt64;
  }
}

}  // namespace cistern
