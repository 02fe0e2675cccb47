#pragma once

#include <cmath>
#include <cstring>
#include <utility>

#include "points/cpu/point_block.hpp"
#include "points/finalize.hpp"
#include "points/point_source.hpp"
#include "points/quantize.hpp"

// Plain loops, which the compiler vectorises for each kernel that they are inlined into.

namespace cistern::detail::cpu {

/// The coordinates of up to `kBlockPoints` points, packed.
template <class Real>
class StagedPoints {
 public:
  explicit StagedPoints(const PointSource& points) : size_(points.count) {
    constexpr std::array<std::size_t, 3> kPacked = {0, sizeof(Real), 2 * sizeof(Real)};
    if (points.quirks.any) [[unlikely]] {
      for (std::size_t i = 0; i < size_; ++i) set(i, points.any_point<Real>(i));
      return;
    }
    if (points.stride_bytes == 3 * sizeof(Real) && points.offset_bytes == kPacked) {
      std::memcpy(values_.data(), points.data, size_ * points.stride_bytes);
      return;
    }
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        values_[3 * i + axis] = points.coordinate<Real>(i, axis);
      }
    }
  }

  /// Says how many.
  std::size_t drop_points_out_of(const Range& range) {
    if (!range.limited()) return 0;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const std::array<Real, 3> point = {values_[3 * i], values_[3 * i + 1], values_[3 * i + 2]};
      set(kept, point);
      kept += range.excludes(point) ? 0 : 1;
    }
    return std::exchange(size_, kept) - kept;
  }

  void drop_points_without_index(const GridRules& rules) {
    if (all_within(static_cast<Real>(0x1p30 * rules.leaf))) return;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      bool usable = true;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Real value = values_[3 * i + axis];
        values_[3 * kept + axis] = value;
        usable &= has_index(rules.scale(value));
      }
      kept += usable ? 1 : 0;
    }
    size_ = kept;
  }

  void widen(LaneBounds<double>& bounds) {
    // Repeats of the last point fill the last step and move no bound.
    for (std::size_t i = 3 * size_; i % kLanes != 0; ++i) values_[i] = values_[i - 3];
    LaneBounds<Real> own;
    for (std::size_t step = 0; step < 3 * size_; step += kLanes) {
#pragma omp simd
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        own.include(lane, values_[step + lane], values_[step + lane]);
      }
    }
#pragma omp simd
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      bounds.include(lane, own.min[lane], own.max[lane]);
    }
  }

  void quantize_into(PointBlock& block, double inverse_leaf) const {
    const std::size_t count = 3 * size_;
    for (std::size_t i = 0; i < count; ++i) {
      const Quantized quantized = quantize(values_[i] * inverse_leaf);
      block.indices[i] = quantized.index;
      block.offsets[i] = quantized.offset;
    }
    block.size = size_;
    block.strays = 0;
  }

  void quantize_in_float_into(PointBlock& block, const IndexRule& rule) const {
    block.size = size_;
    block.strays = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      std::array<Quantized, 3> point;
      bool stray = false;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        point[axis] = quantize(values_[3 * i + axis], rule);
        stray |= std::abs(point[axis].offset) > std::int64_t{kHalfLeafQuanta};
      }
      const std::size_t place = stray ? size_ - ++block.strays : i - block.strays;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        block.indices[3 * place + axis] = point[axis].index;
        block.offsets[3 * place + axis] = point[axis].offset;
      }
    }
  }

 private:
  void set(std::size_t i, const std::array<Real, 3>& point) {
    for (std::size_t axis = 0; axis < 3; ++axis) values_[3 * i + axis] = point[axis];
  }

  bool all_within(Real reach) const {
    const std::size_t count = 3 * size_;
    int outside = 0;
#pragma omp simd reduction(| : outside)
    for (std::size_t i = 0; i < count; ++i) outside |= std::abs(values_[i]) < reach ? 0 : 1;
    return outside == 0;
  }

  alignas(64) std::array<Real, kBlockCoordinates> values_;
  std::size_t size_;
};

template <class Real>
void quantize_block_of(const PointSource& points, const GridRules& rules, PointBlock& block,
                       LaneBounds<double>& bounds) {
  StagedPoints<Real> staged(points);
  block.out_of_range = staged.drop_points_out_of(rules.range);
  staged.drop_points_without_index(rules);
  staged.widen(bounds);
  if (rules.in_float) return staged.quantize_in_float_into(block, rules);
  staged.quantize_into(block, rules.inverse_leaf);
}

/// See `Kernels::quantize`.
inline void quantize_block(const PointSource& points, const GridRules& rules, PointBlock& block,
                           LaneBounds<double>& bounds) {
  if (points.dtype == DType::Float32) {
    quantize_block_of<float>(points, rules, block, bounds);
  } else {
    quantize_block_of<double>(points, rules, block, bounds);
  }
}

}  // namespace cistern::detail::cpu
