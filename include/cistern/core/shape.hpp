#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

namespace cistern {

/// Extents and strides of an array. Axes are in row-major order and strides count elements.
class Shape {
 public:
  static constexpr std::size_t kMaxRank = 8;

  /// A dense array: `Shape{rows, columns}`.
  Shape(std::initializer_list<std::size_t> extents);
  Shape(std::initializer_list<std::size_t> extents, std::initializer_list<std::size_t> strides);

  std::size_t rank() const { return rank_; }
  std::size_t extent(std::size_t axis) const;
  std::size_t stride(std::size_t axis) const;

  /// The number of elements.
  std::size_t size() const { return size_; }

  /// The distance in elements from the first element to just past the last, gaps included.
  std::size_t span() const { return span_; }

 private:
  void set_extents(std::initializer_list<std::size_t> extents);

  std::array<std::size_t, kMaxRank> extents_{};
  std::array<std::size_t, kMaxRank> strides_{};
  std::size_t rank_ = 0;
  std::size_t size_ = 0;
  std::size_t span_ = 0;
};

}  // namespace cistern
