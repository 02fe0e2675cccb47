#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <variant>

#include "cistern/memory/any_view.hpp"

namespace cistern {

/// Rows of point records, as in a ROS `PointCloud2`. Nothing needs to be aligned.
struct RowLayout {
  std::size_t width = 0;  ///< Points in a row.
  std::size_t height = 1;
  std::size_t point_step_bytes = 12;
  std::size_t row_step_bytes = width * point_step_bytes;
  std::array<std::size_t, 3> offset_bytes = {0, 4, 8};  ///< Of x, y and z.

  /// Each is float32, float64 or an integer of up to 32 bits.
  std::array<DType, 3> dtypes = {DType::Float32, DType::Float32, DType::Float32};
  std::endian order = std::endian::native;
};

/// Borrows points where they lie.
class PointView {
 public:
  /// An N x 3 (or wider) array of float32 or float64, or N records with fields "x", "y" and "z" of
  /// one of those types. The call that gets the view checks that.
  PointView(const AnyView& array) : bytes_(array.bytes()), layout_(array) {}

  /// Throws `InvalidArgument` if `layout` contradicts itself or reaches past `data`.
  static PointView rows(View<const std::byte> data, const RowLayout& layout);

  View<const std::byte> bytes() const { return bytes_; }
  const std::variant<RowLayout, AnyView>& layout() const { return layout_; }

 private:
  PointView(View<const std::byte> bytes, const RowLayout& layout)
      : bytes_(bytes), layout_(layout) {}

  View<const std::byte> bytes_;
  std::variant<RowLayout, AnyView> layout_;
};

}  // namespace cistern
