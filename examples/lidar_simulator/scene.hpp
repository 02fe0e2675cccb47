#pragma once

#include <array>
#include <optional>
#include <vector>

namespace simulator {

/// Metres: x along the street, y to its left, z up.
using Vector = std::array<double, 3>;

struct Ray {
  Vector origin;
  Vector direction;  ///< Of length 1.
};

struct Box {
  Vector min;
  Vector max;
  float reflectivity = 0;
};

/// A ball of leaves, which a ray enters some way before it meets one.
struct Crown {
  Vector centre;
  double radius = 0;
};

struct Scene {
  std::vector<Box> boxes;
  std::vector<Crown> crowns;
};

struct Hit {
  double distance = 0;
  float reflectivity = 0;
};

/// The nearest thing that `ray` meets. `luck`, from 0 to 1, decides how far it gets among leaves.
std::optional<Hit> trace(const Scene& scene, const Ray& ray, double luck);

/// A road with pavements, houses, parked cars, lamps and trees. Its surface is at z = 0.
Scene street();

}  // namespace simulator
