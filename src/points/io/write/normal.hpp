#pragma once

#include <array>

#include "cistern/points/voxel.hpp"

namespace cistern::io {

struct Normal {
  std::array<float, 3> direction;
  float curvature;  ///< The smallest eigenvalue's share of all three.
};

/// Of the unit eigenvectors of the covariance's smallest eigenvalue, the one nearest to +z; if that
/// is over 60° away, to +x; failing that, to +y. One rule thus picks a plane's side, and one of the
/// many normals of a line or a ball.
Normal normal_of(const Voxel& voxel);

}  // namespace cistern::io
