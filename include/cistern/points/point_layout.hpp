#pragma once

#include <cstddef>

#include "cistern/memory/any_view.hpp"

namespace cistern {

/// Where the coordinates lie in a point record. Nothing needs to be aligned. What you leave out
/// follows from what you give: `{.stride_bytes = 32, .x_offset_bytes = 8}` has y at 12 and z at 16.
struct PointLayout {
  DType dtype = DType::Float32;  ///< `Float32` or `Float64`.
  std::size_t stride_bytes = 3 * size_bytes(dtype);
  std::size_t x_offset_bytes = 0;
  std::size_t y_offset_bytes = x_offset_bytes + size_bytes(dtype);
  std::size_t z_offset_bytes = y_offset_bytes + size_bytes(dtype);
};

/// The record type with fields "x", "y" and "z" that `layout` describes. Make it once, then view
/// each scan as `AnyView(bytes, type)`.
ElementType point_type(const PointLayout& layout);

}  // namespace cistern
