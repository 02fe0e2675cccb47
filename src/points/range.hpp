#pragma once

#include <array>
#include <cmath>

#include "cistern/core/error.hpp"
#include "cistern/core/host_device.hpp"

namespace cistern::detail {

inline void validate_range(double min_range, double max_range) {
  if (!(min_range >= 0 && std::isfinite(min_range))) {
    throw InvalidArgument("min_range is ", min_range, "; it must be finite and not negative");
  }
  if (!(max_range > min_range)) {
    throw InvalidArgument("max_range is ", max_range, "; it must exceed min_range, ", min_range);
  }
}

/// The distances from the origin at which points count.
class Range {
 public:
  Range(double min, double max) : min2_(min * min), max2_(max * max) {}

  CISTERN_HOST_DEVICE bool limited() const { return min2_ > 0 || max2_ < HUGE_VAL; }

  /// A point that is not finite has no range, and is left for others to skip.
  template <class Real>
  CISTERN_HOST_DEVICE bool excludes(const std::array<Real, 3>& point) const {
    const double x = point[0];
    const double y = point[1];
    const double z = point[2];
    const double range2 = x * x + y * y + z * z;
    return (range2 < min2_ || range2 > max2_) && 0 * x + 0 * y + 0 * z == 0;
  }

 private:
  double min2_;
  double max2_;
};

}  // namespace cistern::detail
