#pragma once

#include <array>
#include <cstdint>

#include "points/cpu/voxel_key.hpp"
#include "points/voxel_sums.hpp"

// Two packed forms of `VoxelSums`. Both are exact; they are smaller because the build is bound by
// how many cache lines it touches.

namespace cistern::detail::cpu {

/// The sums of a few points in one cache line, so that adding a point is one load and one store.
struct alignas(64) PartialSums {
  /// Sums of this many offsets still fit 32 bits.
  static constexpr std::int32_t kMaxCount = 4095;

  std::array<std::int64_t, 6> second;
  std::array<std::int32_t, 3> first;
  std::int32_t count;
};

/// An occupied voxel with the sums of any number of points that one build takes.
struct alignas(32) Cell {
  VoxelIndex index;
  std::uint32_t count;
  std::array<std::int64_t, 3> first;
  std::array<std::int64_t, 6> second_low;
  std::array<std::int8_t, 6> second_wraps;  ///< 2^32 products of 2^38 wrap 64 times.

  /// Field by field: GCC builds a whole `Cell` on the stack, and stalls when it copies that.
  void start(VoxelKey key, const PartialSums& part) {
    key.store(index);
    count = static_cast<std::uint32_t>(part.count);
    for (std::size_t i = 0; i < 3; ++i) first[i] = part.first[i];
    second_low = part.second;
    second_wraps = {};
  }

  VoxelSums sums() const {
    VoxelSums unpacked = {count, first};
    for (std::size_t i = 0; i < 6; ++i) unpacked.second[i] = {second_low[i], second_wraps[i]};
    return unpacked;
  }

  /// A cell always lies across two cache lines.
  void prefetch() const {
    __builtin_prefetch(&index);
    __builtin_prefetch(&second_wraps);
  }

  /// False if the sums do not fit, which leaves the cell unusable.
  CISTERN_HOST_DEVICE bool assign(const VoxelSums& whole) {
    bool fits = whole.count >> 32 == 0;
    count = static_cast<std::uint32_t>(whole.count);
    first = whole.first;
    for (std::size_t i = 0; i < 6; ++i) {
      second_low[i] = whole.second[i].low;
      second_wraps[i] = static_cast<std::int8_t>(whole.second[i].wraps);
      fits &= second_wraps[i] == whole.second[i].wraps;
    }
    return fits;
  }

  /// Likewise. Only strays can make it fail.
  bool add(const PartialSums& part, std::uint64_t points_before_wrap) {
    bool fits = true;
    count += static_cast<std::uint32_t>(part.count);
    if (count >= points_before_wrap) [[unlikely]] {
      for (std::size_t i = 0; i < 6; ++i) {
        const int wraps = second_wraps[i] + WideSum::wrap_of(second_low[i], part.second[i]);
        second_wraps[i] = static_cast<std::int8_t>(wraps);
        fits &= second_wraps[i] == wraps;
      }
    }
    for (std::size_t i = 0; i < 3; ++i) first[i] += part.first[i];
    for (std::size_t i = 0; i < 6; ++i) {
      second_low[i] = WideSum::wrapping_add(second_low[i], part.second[i]);
    }
    return fits;
  }
};

/// Names a cell, and carries its index so that sorting never has to read the cell.
struct CellRef {
  VoxelIndex index;
  std::uint32_t cell;
};

static_assert(sizeof(PartialSums) == 64 && sizeof(Cell) == 96 && sizeof(CellRef) == 16);

}  // namespace cistern::detail::cpu
