#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>

#include "cistern/core/error.hpp"
#include "cistern/core/shape.hpp"

// Turns a `Shape` into the mapping of an mdspan, whose constructors check nothing.

namespace cistern::detail {

/// Whether each axis steps over all the axes that have smaller strides.
inline bool axes_nest(const Shape& shape) {
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    std::size_t inner_span = 1;
    for (std::size_t other = 0; other < shape.rank(); ++other) {
      if (other != axis && shape.stride(other) <= shape.stride(axis)) {
        inner_span += (shape.extent(other) - 1) * shape.stride(other);
      }
    }
    if (shape.extent(axis) > 1 && shape.stride(axis) < inner_span) return false;
  }
  return true;
}

template <class Extents>
Extents extents_of(const Shape& shape) {
  using Index = typename Extents::index_type;
  constexpr std::size_t kRank = Extents::rank();
  if (shape.rank() != kRank) {
    throw InvalidArgument("mdspan: the shape ", shape, " has rank ", shape.rank(), ", not ", kRank);
  }
  constexpr auto kMost = static_cast<std::size_t>(std::numeric_limits<Index>::max());
  for (std::size_t axis = 0; axis < kRank; ++axis) {
    const std::size_t fixed = Extents::static_extent(axis);
    if (fixed != std::dynamic_extent && fixed != shape.extent(axis)) {
      throw InvalidArgument("mdspan: axis ", axis, " of ", shape, " does not have the extent ",
                            fixed);
    }
    if (std::max({shape.extent(axis), shape.stride(axis), shape.span()}) > kMost) {
      throw InvalidArgument("mdspan: ", shape, " needs indices above ", kMost,
                            "; use a wider index type");
    }
  }
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    return Extents(static_cast<Index>(shape.extent(Axis))...);
  }
  (std::make_index_sequence<kRank>());
}

/// A mapping that is given its strides, as that of `layout_stride` is.
template <class Mapping>
concept TakesStrides = requires(const Mapping& mapping) {
  Mapping(mapping.extents(), mapping.strides());
};

template <TakesStrides Mapping>
Mapping mapping_of(const Shape& shape) {
  const auto extents = extents_of<typename Mapping::extents_type>(shape);
  if (shape.size() != 0 && !axes_nest(shape)) {
    throw InvalidArgument("mdspan: the axes of ", shape, " overlap or interleave; copy it first");
  }
  decltype(std::declval<Mapping>().strides()) strides{};
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    // A stride must be positive even where no step is ever taken.
    strides[axis] =
        static_cast<typename Mapping::index_type>(std::max<std::size_t>(shape.stride(axis), 1));
  }
  return Mapping(extents, strides);
}

template <class Mapping>
Mapping mapping_of(const Shape& shape) {
  const Mapping mapping(extents_of<typename Mapping::extents_type>(shape));
  for (std::size_t axis = 0; axis < shape.rank() && shape.size() != 0; ++axis) {
    if (shape.extent(axis) > 1 && std::cmp_not_equal(mapping.stride(axis), shape.stride(axis))) {
      throw InvalidArgument("mdspan: axis ", axis, " of ", shape, " does not have the layout's ",
                            "stride, ", +mapping.stride(axis), "; use layout_stride");
    }
  }
  return mapping;
}

template <class Mdspan>
Shape shape_of(const Mdspan& elements) {
  std::array<std::size_t, Mdspan::rank()> extents{};
  std::array<std::size_t, Mdspan::rank()> strides{};
  for (std::size_t axis = 0; axis < Mdspan::rank(); ++axis) {
    extents[axis] = static_cast<std::size_t>(elements.extent(axis));
    strides[axis] = static_cast<std::size_t>(elements.stride(axis));
  }
  return {extents, strides};
}

}  // namespace cistern::detail
