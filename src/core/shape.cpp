#include "cistern/core/shape.hpp"

#include <algorithm>

#include "core/checked_math.hpp"

namespace cistern {
namespace {

std::size_t checked_axis(std::size_t axis, std::size_t rank) {
  if (axis >= rank) throw InvalidArgument("shape: there is no axis ", axis, " in ", rank, " axes");
  return axis;
}

}  // namespace

Shape::Shape(std::initializer_list<std::size_t> extents) {
  set_extents(extents);
  std::size_t stride = 1;
  for (std::size_t axis = rank_; axis-- > 0;) {
    strides_[axis] = stride;
    stride = detail::multiply_add(stride, extents_[axis], 0, "shape");
  }
  span_ = size_;
}

Shape::Shape(std::initializer_list<std::size_t> extents,
             std::initializer_list<std::size_t> strides) {
  set_extents(extents);
  if (strides.size() != rank_) {
    throw InvalidArgument("shape: ", rank_, " extents need as many strides, not ", strides.size());
  }
  std::ranges::copy(strides, strides_.begin());
  if (size_ == 0) return;
  span_ = 1;
  for (std::size_t axis = 0; axis < rank_; ++axis) {
    span_ = detail::multiply_add(extents_[axis] - 1, strides_[axis], span_, "shape");
  }
}

void Shape::set_extents(std::initializer_list<std::size_t> extents) {
  if (extents.size() > kMaxRank) {
    throw InvalidArgument("shape: ", extents.size(), " axes are more than the ", kMaxRank,
                          " that are supported");
  }
  size_ = 1;
  for (const std::size_t extent : extents) {
    extents_[rank_++] = extent;
    size_ = detail::multiply_add(size_, extent, 0, "shape");
  }
}

std::size_t Shape::extent(std::size_t axis) const { return extents_[checked_axis(axis, rank_)]; }

std::size_t Shape::stride(std::size_t axis) const { return strides_[checked_axis(axis, rank_)]; }

}  // namespace cistern
