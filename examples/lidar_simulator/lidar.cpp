#include "lidar.hpp"

#include <cmath>
#include <numbers>
#include <random>

namespace simulator {
namespace {

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kLowestBeam = -18 * kDegree;
constexpr double kHighestBeam = 16 * kDegree;
constexpr double kMaxRange = 70;
constexpr double kMaxRangeError = 0.03;

/// From 0 to 1. The standard fixes the engine's output, but not that of its distributions.
double uniform(std::mt19937& random) { return static_cast<double>(random()) / 0x1p32; }

double range_error(std::mt19937& random) {
  const double first = uniform(random);
  return kMaxRangeError * (first - uniform(random));
}

Vector direction(int firing, int beam) {
  const double azimuth = 2 * std::numbers::pi * (firing + 0.5) / kFiringsPerTurn;
  const double elevation = kLowestBeam + (kHighestBeam - kLowestBeam) * beam / (kBeams - 1);
  return {std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
          std::sin(elevation)};
}

/// Rounding also hides the last bits of sin and cos, in which maths libraries differ.
std::array<float, 3> position(const Vector& direction, double range) {
  const auto rounded = [&](double share) {
    return static_cast<float>(std::round(share * range * 1000) / 1000);
  };
  return {rounded(direction[0]), rounded(direction[1]), rounded(direction[2])};
}

}  // namespace

std::size_t scan(const Scene& scene, const Vector& origin, std::span<Return> returns) {
  std::mt19937 random(1);
  std::size_t count = 0;
  for (int firing = 0; firing < kFiringsPerTurn; ++firing) {
    for (int beam = 0; beam < kBeams; ++beam) {
      const Ray ray{origin, direction(firing, beam)};
      const std::optional<Hit> hit = trace(scene, ray, uniform(random));
      if (!hit || hit->distance > kMaxRange) continue;
      const double range = hit->distance + range_error(random);
      returns[count++] = {position(ray.direction, range), hit->reflectivity};
    }
  }
  return count;
}

}  // namespace simulator
