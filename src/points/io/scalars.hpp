#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "cistern/core/dtype.hpp"
#include "cistern/core/error.hpp"

namespace cistern::io {

/// The scalar at `bytes`, which need no alignment.
template <class T>
T load(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> raw;
  std::memcpy(raw.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

/// Calls `function` with a value of the C++ type that `dtype` names.
template <class Function>
auto with_type(DType dtype, Function function) {
  switch (dtype) {
    case DType::Int8: return function(std::int8_t{});
    case DType::Int16: return function(std::int16_t{});
    case DType::Int32: return function(std::int32_t{});
    case DType::Int64: return function(std::int64_t{});
    case DType::UInt8: return function(std::uint8_t{});
    case DType::UInt16: return function(std::uint16_t{});
    case DType::UInt32: return function(std::uint32_t{});
    case DType::UInt64: return function(std::uint64_t{});
    case DType::Float32: return function(float{});
    case DType::Float64: return function(double{});
    default: throw FormatError("a point file cannot hold ", name(dtype), " values");
  }
}

inline double load_as_double(const char* bytes, DType dtype, std::endian order) {
  return with_type(dtype, [&]<class T>(T) { return static_cast<double>(load<T>(bytes, order)); });
}

}  // namespace cistern::io
