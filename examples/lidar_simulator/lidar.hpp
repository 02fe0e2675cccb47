#pragma once

#include <vector>

#include "scene.hpp"

namespace simulator {

struct Return {
  std::array<float, 3> position;  ///< Metres from the sensor, rounded to the millimetre.
  float intensity = 0;
};

/// One turn of a spinning 32-beam sensor at `origin`. The same on every run.
std::vector<Return> scan(const Scene& scene, const Vector& origin);

}  // namespace simulator
