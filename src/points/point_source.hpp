#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "cistern/core/host_device.hpp"
#include "cistern/points/point_view.hpp"
#include "points/quirks.hpp"

namespace cistern::detail {

/// Points as kernels read them. Coordinate `a` of point `i` starts at byte
/// `i * stride_bytes + offset_bytes[a]`.
struct PointSource {
  const std::byte* data = nullptr;
  std::size_t count = 0;
  std::size_t stride_bytes = 0;
  std::array<std::size_t, 3> offset_bytes{};
  DType dtype = DType::Float32;
  bool aligned = false;  ///< Whether every coordinate lies at a multiple of its size.
  Quirks quirks;         ///< Only a source made from a `PointView` has any.

  /// `Real` is the type that `dtype` names. There must be no quirks.
  template <class Real>
  CISTERN_HOST_DEVICE Real coordinate(std::size_t i, std::size_t axis) const {
    const std::byte* address = data + i * stride_bytes + offset_bytes[axis];
#ifdef __CUDA_ARCH__
    // A GPU compiles memcpy to byte loads, and would merge a plain load here with those.
    if (aligned) return __ldg(reinterpret_cast<const Real*>(address));
#endif
    Real value;
    std::memcpy(&value, address, sizeof value);
    return value;
  }

  template <class Real>
  CISTERN_HOST_DEVICE std::array<Real, 3> point(std::size_t i) const {
    return {coordinate<Real>(i, 0), coordinate<Real>(i, 1), coordinate<Real>(i, 2)};
  }

  /// As `point`, with or without quirks.
  template <class Real>
  CISTERN_HOST_DEVICE std::array<Real, 3> any_point(std::size_t i) const {
    if (!quirks.any) return point<Real>(i);
    const std::byte* record = data + i * stride_bytes + quirks.padding_before(i);
    return {static_cast<Real>(quirks.read(record + offset_bytes[0], 0)),
            static_cast<Real>(quirks.read(record + offset_bytes[1], 1)),
            static_cast<Real>(quirks.read(record + offset_bytes[2], 2))};
  }

  /// Likewise, whatever the `dtype`.
  CISTERN_HOST_DEVICE std::array<double, 3> wide_point(std::size_t i) const {
    if (dtype == DType::Float64) return any_point<double>(i);
    const std::array<float, 3> narrow = any_point<float>(i);
    return {narrow[0], narrow[1], narrow[2]};
  }

  PointSource slice(std::size_t first, std::size_t size) const {
    PointSource part = *this;
    part.data += first * stride_bytes;
    part.count = size;
    part.quirks.first_point += first;
    return part;
  }
};

/// Finds the coordinates in `points`, or throws `InvalidArgument` in the name of `operation`.
PointSource point_source(const AnyView& points, const char* operation);
PointSource point_source(const PointView& points, const char* operation);

bool is_aligned(const PointSource& source);

}  // namespace cistern::detail
