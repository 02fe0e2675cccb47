#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "cistern/points/aligner.hpp"

namespace cistern::cli::align {

/// Follows a sensor from scan to scan, and expects it to go on as it went.
class Tracker {
 public:
  Tracker(Aligner aligner, const Pose& guess) : aligner_(std::move(aligner)), last_(guess) {}

  /// `number` counts the sensor's scans, also those that were lost on the way here.
  Alignment follow(const PointView& scan, std::uint64_t number, StreamRef stream) {
    constexpr std::uint64_t kMostStepsAhead = 20;
    const std::uint64_t steps = last_number_ && number > *last_number_ ? number - *last_number_ : 0;
    Pose expected = last_;
    for (std::uint64_t i = 0; i < std::min(steps, kMostStepsAhead); ++i)
      expected = expected * motion_;

    Alignment result = aligner_.align(scan, expected, stream);
    if (!result.converged && expected != last_) {
      const Alignment standing = aligner_.align(scan, last_, stream);
      if (standing.converged) result = standing;
    }
    if (!result.converged) return result;
    if (steps > 0) motion_ = part_of(last_.inverse() * result.pose, steps);
    last_ = result.pose;
    last_number_ = number;
    return result;
  }

 private:
  static Pose part_of(const Pose& motion, std::uint64_t steps) {
    std::array<double, 3> shift = motion.translation();
    std::array<double, 3> turn = motion.rpy();
    for (double& value : shift) value /= static_cast<double>(steps);
    for (double& value : turn) value /= static_cast<double>(steps);
    return Pose::from_xyz_rpy(shift, turn);
  }

  Aligner aligner_;
  Pose last_;    // The latest pose that converged, or else the guess.
  Pose motion_;  // From one scan to the next.
  std::optional<std::uint64_t> last_number_;
};

}  // namespace cistern::cli::align
