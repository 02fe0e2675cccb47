#include "points/io/write/height_ramp.hpp"

#include <algorithm>
#include <cmath>

namespace cistern::io {
namespace {

/// Equal steps in Oklab: of lightness from 0.42 to 0.92, and of hue from 295° to 100°.
constexpr std::array<Colour, 9> kRampStops = {{{85, 52, 148},
                                               {64, 84, 178},
                                               {33, 117, 180},
                                               {30, 144, 175},
                                               {0, 170, 174},
                                               {4, 196, 160},
                                               {101, 217, 126},
                                               {184, 227, 89},
                                               {254, 230, 80}}};

double nth_lowest(std::vector<double>& values, std::ptrdiff_t n) {
  std::ranges::nth_element(values, values.begin() + n);
  return values[n];
}

}  // namespace

double round_length_within(double limit) {
  const double power = std::pow(10.0, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

HeightRamp::HeightRamp(std::vector<double> heights, double least_span) {
  const std::ptrdiff_t outliers = std::ssize(heights) / 50;
  const double low = nth_lowest(heights, outliers);
  const double high = nth_lowest(heights, std::ssize(heights) - 1 - outliers);
  const double span = std::max(high - low, least_span);
  const double padding = (span - (high - low)) / 2;
  const double step = round_length_within(span / 10);
  // Adding zero turns -0 into 0, which reads better as a label.
  low_ = std::floor((low - padding) / step) * step + 0.0;
  high_ = std::ceil((high + padding) / step) * step + 0.0;
}

Colour HeightRamp::colour(double height) const {
  constexpr std::size_t kSteps = kRampStops.size() - 1;
  const double place = std::clamp((height - low_) / (high_ - low_), 0.0, 1.0) * kSteps;
  const std::size_t stop = std::min(static_cast<std::size_t>(place), kSteps - 1);
  Colour colour{};
  for (std::size_t c = 0; c < colour.size(); ++c) {
    colour[c] = static_cast<std::uint8_t>(std::lround(std::lerp(
        kRampStops[stop][c], kRampStops[stop + 1][c], place - static_cast<double>(stop))));
  }
  return colour;
}

}  // namespace cistern::io
