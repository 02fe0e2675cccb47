#include "cistern/points/point_view.hpp"

#include "points/point_source.hpp"

namespace cistern {
namespace {

void require_coordinates(const RowLayout& layout) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const DType dtype = layout.dtypes[axis];
    if (dtype > DType::Float64 || dtype == DType::Int64 || dtype == DType::UInt64) {
      throw InvalidArgument("points: ", "xyz"[axis], " is ", name(dtype),
                            "; convert it to float32, float64 or an integer of up to 32 bits");
    }
    const std::size_t offset = layout.offset_bytes[axis];
    if (offset > layout.point_step_bytes || size_bytes(dtype) > layout.point_step_bytes - offset) {
      throw InvalidArgument("points: ", "xyz"[axis], " at byte ", offset,
                            " reaches past the point step of ", layout.point_step_bytes);
    }
    for (std::size_t other = 0; other < axis; ++other) {
      const std::size_t start = layout.offset_bytes[other];
      if (offset < start + size_bytes(layout.dtypes[other]) && start < offset + size_bytes(dtype)) {
        throw InvalidArgument("points: ", "xyz"[other], " and ", "xyz"[axis], " at bytes ", start,
                              " and ", offset, " overlap; correct the offsets");
      }
    }
  }
}

}  // namespace

PointView PointView::rows(View<const std::byte> data, const RowLayout& layout) {
  require_coordinates(layout);
  if (layout.width == 0 || layout.height == 0) return {data.slice(0, 0), layout};
  const std::size_t row_bytes = detail::checked_bytes(layout.width, layout.point_step_bytes);
  // Drivers often leave the step of a single row at zero, and nothing depends on it.
  if (layout.height > 1 && layout.row_step_bytes < row_bytes) {
    throw InvalidArgument("points: the row step is ", layout.row_step_bytes, " bytes, but ",
                          layout.width, " points take ", row_bytes);
  }
  const std::size_t last_row = detail::checked_bytes(layout.height - 1, layout.row_step_bytes);
  if (last_row > data.size() || row_bytes > data.size() - last_row) {
    throw InvalidArgument("points: ", layout.height, " rows of ", layout.width,
                          " points reach past the ", data.size(), " bytes of data");
  }
  return {data.slice(0, last_row + row_bytes), layout};
}

detail::PointSource detail::point_source(const PointView& points, const char* operation) {
  const auto* rows = std::get_if<RowLayout>(&points.layout());
  if (rows == nullptr) return point_source(std::get<AnyView>(points.layout()), operation);

  const auto all_are = [&](DType dtype) { return rows->dtypes == std::array{dtype, dtype, dtype}; };
  PointSource source = {.data = points.bytes().data(),
                        .count = rows->width * rows->height,
                        .stride_bytes = rows->point_step_bytes,
                        .offset_bytes = rows->offset_bytes,
                        .dtype = all_are(DType::Float32) ? DType::Float32 : DType::Float64};
  Quirks& quirks = source.quirks;
  quirks.dtypes = rows->dtypes;
  quirks.swapped = rows->order != std::endian::native;
  quirks.row_points = rows->width;
  if (rows->height > 1) {
    quirks.row_padding_bytes = rows->row_step_bytes - rows->width * rows->point_step_bytes;
  }
  quirks.any = quirks.swapped || quirks.row_padding_bytes != 0 || !all_are(source.dtype);
  source.aligned = !quirks.any && is_aligned(source);
  return source;
}

}  // namespace cistern
