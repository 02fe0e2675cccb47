#include "support/clouds.hpp"

#include <random>

namespace cistern::test {

Points<float> scene(std::size_t count, unsigned seed, double extent) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit(-1.0, 1.0);
  const auto vector = [&](double length) {
    return std::array{length * unit(random), length * unit(random), length * unit(random)};
  };

  Points<float> points;
  while (points.size() < count) {
    const std::array<double, 3> centre = vector(extent);
    const std::array<std::array<double, 3>, 3> directions = {vector(1.0), vector(0.7), vector(0.4)};
    const std::size_t dimensions = random() % 4;
    const std::size_t run = 1 + random() % (random() % 2 == 0 ? 4 : 200);
    for (std::size_t i = 0; i < run && points.size() < count; ++i) {
      std::array<double, 3> p = centre;
      for (std::size_t d = 0; d < dimensions; ++d) {
        const double step = unit(random);
        for (std::size_t axis = 0; axis < 3; ++axis) p[axis] += step * directions[d][axis];
      }
      points.push_back(
          {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])});
    }
  }
  return points;
}

Points<float> cube() {
  Points<float> points;
  for (const float x : {0.25F, 0.75F}) {
    for (const float y : {0.25F, 0.75F}) {
      for (const float z : {0.25F, 0.75F}) points.push_back({x, y, z});
    }
  }
  return points;
}

Points<double> widen(const Points<float>& points, const std::array<double, 3>& offset) {
  Points<double> wide;
  wide.reserve(points.size());
  for (const auto& [x, y, z] : points)
    wide.push_back({x + offset[0], y + offset[1], z + offset[2]});
  return wide;
}

}  // namespace cistern::test
