#pragma once

#include <array>
#include <cstdint>

#include "points/point_source.hpp"
#include "points/range.hpp"

namespace cistern::detail::align {

/// Points are summed in tiles. Point `k` of one belongs to lane `k % kLanes`, and tile `t` to
/// strand `t % kStrands`. Every backend adds in that order, and so gets the same bits.
inline constexpr std::uint32_t kLanes = 4;
inline constexpr std::uint32_t kTilePoints = 128;
inline constexpr std::uint32_t kStrands = 128;

/// Picks one point of each `stride`. The choice within them varies, or it could meet the same few
/// beams of a spinning sensor every time.
struct Sample {
  CISTERN_HOST_DEVICE static Sample of(std::size_t points, std::uint32_t least) {
    const auto all = static_cast<std::uint32_t>(points);
    const std::uint32_t stride = all / least > 1 ? all / least : 1;
    return {all / stride, stride};
  }

  CISTERN_HOST_DEVICE std::uint32_t point(std::uint32_t k) const {
    const std::uint32_t spread = k * 0x9E37'79B1U;
    return k * stride + static_cast<std::uint32_t>(std::uint64_t{spread} * stride >> 32);
  }

  CISTERN_HOST_DEVICE std::uint32_t tiles() const { return (size + kTilePoints - 1) / kTilePoints; }
  CISTERN_HOST_DEVICE std::uint32_t strands() const {
    return tiles() < kStrands ? tiles() : kStrands;
  }

  std::uint32_t size;
  std::uint32_t stride;
};

using Point = std::array<double, 3>;

struct Scan {
  /// Whether a point is a measurement in range. Sensors mark a missing return with zeros.
  CISTERN_HOST_DEVICE bool uses(const Point& point) const {
    const double size = std::fabs(point[0]) + std::fabs(point[1]) + std::fabs(point[2]);
    return size > 0 && size < 1e30 && !(range.limited() && range.excludes(point));
  }

  PointSource points;
  Range range;
};

/// The scan turns about the median of a few of its points. Turning about its origin would be badly
/// conditioned, and beyond float32, for a scan that is itself in UTM coordinates.
struct PivotVote {
  static constexpr std::uint32_t kVoters = 32;

  /// The first usable point in the voter's share of the scan, if it comes soon.
  CISTERN_HOST_DEVICE void cast(const Scan& scan, std::uint32_t voter) {
    constexpr std::size_t kTries = 16;
    cast_by[voter] = false;
    for (std::size_t k = 0; k < kTries && !cast_by[voter]; ++k) {
      const std::size_t i =
          scan.points.count * (voter * kTries + k * 7 % kTries) / (kVoters * kTries);
      points[voter] = scan.points.wide_point(i);
      cast_by[voter] = scan.uses(points[voter]);
    }
  }

  /// True for one voter on each axis, unless none has voted.
  CISTERN_HOST_DEVICE bool is_median(std::uint32_t voter, std::uint32_t axis) const {
    std::uint32_t votes = 0;
    std::uint32_t below = 0;
    const double own = points[voter][axis];
    for (std::uint32_t other = 0; other < kVoters; ++other) {
      const double theirs = points[other][axis];
      votes += cast_by[other] ? 1 : 0;
      below += cast_by[other] && (theirs < own || (theirs == own && other < voter)) ? 1 : 0;
    }
    return cast_by[voter] && below == votes / 2;
  }

  std::array<Point, kVoters> points;
  std::array<bool, kVoters> cast_by;
};

}  // namespace cistern::detail::align
