#pragma once

#include "cistern/points/morton_codes.hpp"
#include "core/fault.hpp"
#include "points/locate.hpp"

namespace cistern::detail {

/// Moves bit `i` of a 21-bit number to bit `3 * i`.
CISTERN_HOST_DEVICE std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001F'0000'0000'FFFF;
  bits = (bits | bits << 16) & 0x001F'0000'FF00'00FF;
  bits = (bits | bits << 8) & 0x100F'00F0'0F00'F00F;
  bits = (bits | bits << 4) & 0x10C3'0C30'C30C'30C3;
  return (bits | bits << 2) & 0x1249'2492'4924'9249;
}

/// One call of `morton_codes`, as both backends run it.
struct MortonJob {
  PointSource source;
  const std::uint32_t* count;  ///< May be null.
  double inverse_leaf;
  std::array<std::int32_t, 3> origin;
  std::uint64_t* codes;
  std::uint32_t* indices;

  Fault* fault;
  const char* count_message =
      "morton_codes: the count is {value}, but the view holds {limit} points; give a larger view";
  const char* span_message =
      "morton_codes: a point lies outside the {limit} voxels that follow the origin on each axis; "
      "move the origin, use a larger leaf, or use VoxelGridBuilder, which has no such limit";

  CISTERN_HOST_DEVICE bool count_fits() const { return count == nullptr || *count <= source.count; }

  CISTERN_HOST_DEVICE std::size_t points_in_use() const {
    if (count == nullptr) return source.count;
    return count_fits() ? *count : 0;
  }

  /// Writes a point's code and index. False if the point lies outside the span.
  CISTERN_HOST_DEVICE bool encode(std::size_t point, bool in_use) const {
    const Located located = in_use ? locate(source, point, inverse_leaf) : Located{};
    std::uint64_t code = 0;
    bool inside = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t steps = std::int64_t{located.index[axis]} - origin[axis];
      inside = inside && steps >= 0 && steps < kMortonSpan;
      code |= spread_bits(static_cast<std::uint64_t>(steps)) << axis;
    }
    codes[point] = located.valid && inside ? code : kNoCode;
    indices[point] = static_cast<std::uint32_t>(point);
    return inside || !located.valid;
  }

  /// Every caller in one job raises the same fault, so they may race.
  CISTERN_HOST_DEVICE void finish(bool all_inside) const {
    if (!count_fits()) raise(fault, {count_message, *count, source.count});
    if (!all_inside) raise(fault, {span_message, 0, kMortonSpan});
  }
};

}  // namespace cistern::detail
