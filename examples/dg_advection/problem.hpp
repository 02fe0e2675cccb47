#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace dg {

/// Advection on periodic [-1, 1]^d from u = 1 + sin(π Σx) / 2, and one rank's share of it: some
/// layers of elements along the last axis.
struct Problem {
  static constexpr double kEndTime = 1;

  int dimensions() const { return static_cast<int>(velocity.size()); }
  double element_width() const { return 2.0 / side; }
  std::size_t layer_elements() const;
  std::size_t elements() const { return layer_elements() * layers; }
  std::size_t face_nodes() const;
  std::size_t element_nodes() const { return face_nodes() * (order + 1); }
  double time_step() const;

  std::vector<double> initial_values() const;

  /// This rank's part of the mean over the box of the squared error at the end.
  double squared_error(std::span<const double> values) const;

  std::vector<double> velocity;
  int side = 0;
  double cfl = 0;
  int order = 3;
  int first_layer = 0;
  int layers = 0;
};

}  // namespace dg
