#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace simulator {
namespace {

std::optional<Hit> hit(const Box& box, const Ray& ray) {
  double entry = 0;
  double exit = std::numeric_limits<double>::infinity();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double to_min = (box.min[axis] - ray.origin[axis]) / ray.direction[axis];
    const double to_max = (box.max[axis] - ray.origin[axis]) / ray.direction[axis];
    entry = std::max(entry, std::min(to_min, to_max));
    exit = std::min(exit, std::max(to_min, to_max));
  }
  if (entry > exit) return std::nullopt;
  return Hit{entry, box.reflectivity};
}

std::optional<Hit> hit(const Crown& crown, const Ray& ray, double luck) {
  constexpr double kDeepestReach = 2.5;
  constexpr float kLeafReflectivity = 0.45F;
  double along = 0;
  double distance_squared = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double offset = crown.centre[axis] - ray.origin[axis];
    along += offset * ray.direction[axis];
    distance_squared += offset * offset;
  }
  const double half_chord_squared = crown.radius * crown.radius - distance_squared + along * along;
  if (along < 0 || half_chord_squared < 0) return std::nullopt;
  const double half_chord = std::sqrt(half_chord_squared);
  const double depth = kDeepestReach * luck * luck;
  if (depth > 2 * half_chord) return std::nullopt;
  return Hit{along - half_chord + depth, kLeafReflectivity};
}

}  // namespace

std::optional<Hit> trace(const Scene& scene, const Ray& ray, double luck) {
  std::optional<Hit> nearest;
  const auto consider = [&](const std::optional<Hit>& found) {
    if (found && (!nearest || found->distance < nearest->distance)) nearest = found;
  };
  for (const Box& box : scene.boxes) consider(hit(box, ray));
  for (const Crown& crown : scene.crowns) consider(hit(crown, ray, luck));
  return nearest;
}

}  // namespace simulator
