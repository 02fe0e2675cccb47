#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cistern/core/dtype.hpp"
#include "cistern/core/host_device.hpp"

namespace cistern::detail {

/// How rows of records may differ from evenly spaced floats in the machine's byte order.
struct Quirks {
  bool any = false;
  bool swapped = false;
  std::array<DType, 3> dtypes{};
  std::size_t row_points = 0;
  std::size_t row_padding_bytes = 0;
  std::size_t first_point = 0;  ///< Where a slice starts in the whole cloud.

  /// The padding of all the rows before point `i`.
  CISTERN_HOST_DEVICE std::size_t padding_before(std::size_t i) const {
    return row_padding_bytes == 0 ? 0 : (first_point + i) / row_points * row_padding_bytes;
  }

  CISTERN_HOST_DEVICE double read(const std::byte* address, std::size_t axis) const {
    switch (dtypes[axis]) {
      case DType::Int8: return load<std::int8_t>(address);
      case DType::UInt8: return load<std::uint8_t>(address);
      case DType::Int16: return load<std::int16_t>(address);
      case DType::UInt16: return load<std::uint16_t>(address);
      case DType::Int32: return load<std::int32_t>(address);
      case DType::UInt32: return load<std::uint32_t>(address);
      case DType::Float32: return load<float>(address);
      default: return load<double>(address);
    }
  }

  template <class T>
  CISTERN_HOST_DEVICE T load(const std::byte* address) const {
    std::array<std::byte, sizeof(T)> bytes;
    for (std::size_t i = 0; i < sizeof(T); ++i) bytes[i] = address[swapped ? sizeof(T) - 1 - i : i];
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }
};

}  // namespace cistern::detail
