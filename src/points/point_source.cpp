#include "points/point_source.hpp"

#include <algorithm>
#include <cstdint>

#include "cistern/points/point_layout.hpp"

namespace cistern {

ElementType point_type(const PointLayout& layout) {
  return {{{"x", layout.dtype, layout.x_offset_bytes},
           {"y", layout.dtype, layout.y_offset_bytes},
           {"z", layout.dtype, layout.z_offset_bytes}},
          layout.stride_bytes};
}

namespace detail {
namespace {

void locate_columns(const AnyView& points, DType dtype, const char* operation,
                    PointSource& source) {
  const Shape& shape = points.shape();
  if (shape.rank() != 2 || shape.extent(1) < 3) {
    throw InvalidArgument(operation, ": an array of points needs two axes and three or more ",
                          "columns; view it with the shape {points, 3}");
  }
  constexpr std::size_t kMostColumnsOfFewPoints = 256;
  if (shape.extent(0) >= 3 && shape.extent(0) <= 8 && shape.extent(1) > kMostColumnsOfFewPoints) {
    throw InvalidArgument(operation, ": ", shape.extent(0), " points of ", shape.extent(1),
                          " columns look transposed; transpose the view, so that a row is a point");
  }
  source.dtype = dtype;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    source.offset_bytes[axis] = axis * shape.stride(1) * size_bytes(dtype);
  }
}

void locate_fields(const AnyView& points, const char* operation, PointSource& source) {
  if (points.shape().rank() != 1) {
    throw InvalidArgument(operation, ": point records need one axis, not ", points.shape().rank(),
                          "; view an organised cloud as one list, or its rows by PointView::rows");
  }
  constexpr std::array<const char*, 3> kNames = {"x", "y", "z"};
  const std::span<const Field> fields = points.type().fields();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto field = std::ranges::find(fields, kNames[axis], &Field::name);
    if (field == fields.end()) {
      throw InvalidArgument(operation, ": the points have no field named '", kNames[axis], "'");
    }
    if (axis > 0 && field->dtype != source.dtype) {
      throw InvalidArgument(operation, ": x is ", name(source.dtype), " but ", kNames[axis], " is ",
                            name(field->dtype), "; give the coordinates one type");
    }
    source.dtype = field->dtype;
    source.offset_bytes[axis] = field->offset_bytes;
  }
  std::array<std::size_t, 3> sorted = source.offset_bytes;
  std::ranges::sort(sorted);
  if (std::min(sorted[1] - sorted[0], sorted[2] - sorted[1]) < size_bytes(source.dtype)) {
    const auto [x, y, z] = source.offset_bytes;
    throw InvalidArgument(operation, ": ", name(source.dtype), " coordinates at bytes ", x, ", ", y,
                          " and ", z, " overlap; correct the offsets");
  }
}

}  // namespace

PointSource point_source(const AnyView& points, const char* operation) {
  PointSource source;
  if (const std::optional<DType> dtype = points.type().dtype()) {
    locate_columns(points, *dtype, operation, source);
  } else {
    locate_fields(points, operation, source);
  }
  if (source.dtype != DType::Float32 && source.dtype != DType::Float64) {
    throw InvalidArgument(operation, ": the coordinates are ", name(source.dtype),
                          "; convert them to float32 or float64");
  }
  source.data = points.bytes().data();
  source.count = points.shape().extent(0);
  source.stride_bytes = points.shape().stride(0) * points.type().size_bytes();

  source.aligned = is_aligned(source);
  return source;
}

bool is_aligned(const PointSource& source) {
  std::uintptr_t address_bits = reinterpret_cast<std::uintptr_t>(source.data) | source.stride_bytes;
  for (const std::size_t offset : source.offset_bytes) address_bits |= offset;
  return address_bits % size_bytes(source.dtype) == 0;
}

}  // namespace detail
}  // namespace cistern
