#pragma once

#include <vector>

namespace dg {

/// Gauss-Lobatto nodes on [-1, 1], and the Lagrange polynomials through them. Matrices are by rows.
struct Lobatto {
  explicit Lobatto(int count);

  /// From the values at the nodes to the slopes there.
  std::vector<double> derivative() const;

  /// From the values at the nodes to those at `points`.
  std::vector<double> interpolation(const std::vector<double>& points) const;

  std::vector<double> nodes;
  std::vector<double> weights;
};

}  // namespace dg
