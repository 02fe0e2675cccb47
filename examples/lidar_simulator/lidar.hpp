#pragma once

#include <cstddef>
#include <span>

#include "scene.hpp"

namespace simulator {

struct Return {
  std::array<float, 3> position;  ///< Metres from the sensor, rounded to the millimetre.
  float intensity = 0;
};

inline constexpr int kBeams = 32;
inline constexpr int kFiringsPerTurn = 720;
inline constexpr std::size_t kMaxReturns = std::size_t{kBeams} * kFiringsPerTurn;

/// Writes one turn of a spinning sensor at `origin` to `returns`, which has room for `kMaxReturns`,
/// and tells how many there are. The same on every run.
std::size_t scan(const Scene& scene, const Vector& origin, std::span<Return> returns);

}  // namespace simulator
