#pragma once

#include <vector>

#include "points/io/write/canvas.hpp"

namespace cistern::io {

/// The greatest of 1, 2 or 5 times a power of ten that is at most `limit`.
double round_length_within(double limit);

/// Colours from violet through blue and green to yellow, whose lightness rises evenly with height.
class HeightRamp {
 public:
  /// Spans all but the lowest and highest 2% of `heights`, and at least `least_span`. Its ends are
  /// round numbers.
  HeightRamp(std::vector<double> heights, double least_span);

  double low() const { return low_; }
  double high() const { return high_; }

  /// A height beyond an end has that end's colour.
  Colour colour(double height) const;

 private:
  double low_;
  double high_;
};

}  // namespace cistern::io
