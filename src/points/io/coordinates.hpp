#pragma once

#include <bit>
#include <cstddef>

#include "cistern/points/io/read_points.hpp"
#include "points/io/table.hpp"

namespace cistern::io {

/// Evenly spaced scalars of a binary file.
struct Strided {
  const char* data = nullptr;
  std::size_t count = 0;
  std::size_t stride_bytes = 0;
  DType dtype = DType::Float32;
  std::endian order = std::endian::little;
};

/// A cloud that is being filled from the marked columns of a table. It is float32 if they all are,
/// and otherwise float64.
class Coordinates {
 public:
  /// Allocates for every row, so check first that the file has room for them.
  Coordinates(const Table& table, Location location);

  void set(std::size_t point, std::size_t axis, double value) {
    if (dtype_ == DType::Float32) {
      values<float>()[3 * point + axis] = static_cast<float>(value);
    } else {
      values<double>()[3 * point + axis] = value;
    }
  }

  /// Sets one axis of `from.count` consecutive points.
  void set(std::size_t first_point, std::size_t axis, const Strided& from);

  PointCloud finish() && { return {std::move(bytes_), dtype_}; }

 private:
  template <class Real>
  Real* values() {
    return reinterpret_cast<Real*>(bytes_.data());
  }

  DType dtype_;
  Buffer<std::byte> bytes_;
};

}  // namespace cistern::io
