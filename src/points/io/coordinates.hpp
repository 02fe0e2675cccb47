#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cistern/core/dtype.hpp"

namespace cistern::io {

/// Evenly spaced scalars of a binary file.
struct Strided {
  const char* data = nullptr;
  std::size_t stride_bytes = 0;
  DType dtype = DType::Float32;
  std::endian order = std::endian::little;
};

/// Borrows room for packed x, y, z of `Float32` or `Float64`.
class Coordinates {
 public:
  Coordinates() = default;

  /// As many points as fit in `room`, which must be aligned for `dtype`.
  Coordinates(std::span<std::byte> room, DType dtype)
      : data_(reinterpret_cast<char*>(room.data())),
        dtype_(dtype),
        size_(room.size() / point_bytes()) {}

  DType dtype() const { return dtype_; }
  std::size_t size() const { return size_; }
  std::size_t point_bytes() const { return 3 * (dtype_ == DType::Float32 ? 4 : 8); }
  std::span<char> bytes() const { return {data_, size_ * point_bytes()}; }

  /// The points from `first` on, or the first `most` of them.
  Coordinates slice(std::size_t first, std::uint64_t most = UINT64_MAX) const {
    Coordinates part = *this;
    part.data_ += first * point_bytes();
    part.size_ = std::min<std::uint64_t>(size_ - first, most);
    return part;
  }

  template <class Real>
  Real* values() const {
    return reinterpret_cast<Real*>(data_);
  }

  void set(std::size_t point, std::size_t axis, double value) const {
    if (dtype_ == DType::Float32) {
      values<float>()[3 * point + axis] = static_cast<float>(value);
    } else {
      values<double>()[3 * point + axis] = value;
    }
  }

  /// Sets one axis of every point.
  void set_axis(std::size_t axis, const Strided& from) const;

 private:
  char* data_ = nullptr;
  DType dtype_ = DType::Float32;
  std::size_t size_ = 0;
};

}  // namespace cistern::io
