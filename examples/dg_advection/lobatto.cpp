#include "lobatto.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace dg {
namespace {

/// The Legendre polynomials of a degree and of one less, at `x`.
std::pair<double, double> legendre(int degree, double x) {
  double lower = 1;
  double value = x;
  for (int k = 2; k <= degree; ++k)
    lower = std::exchange(value, ((2 * k - 1) * x * value - (k - 1) * lower) / k);
  return {value, lower};
}

}  // namespace

Lobatto::Lobatto(int count) {
  const int degree = count - 1;
  for (int i = 0; i < count; ++i) {
    // Newton's method on (1 - x²) P'(x), from the Chebyshev points.
    double x = -std::cos(std::numbers::pi * i / degree);
    for (int step = 0; step < 50; ++step) {
      const auto [value, lower] = legendre(degree, x);
      x -= (x * value - lower) / (count * value);
    }
    nodes.push_back(x);
    weights.push_back(2 / (degree * count * std::pow(legendre(degree, x).first, 2)));
  }
}

std::vector<double> Lobatto::derivative() const {
  const std::size_t count = nodes.size();
  const auto height = [&](std::size_t i) {
    return legendre(static_cast<int>(count) - 1, nodes[i]).first;
  };
  std::vector<double> matrix(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < count; ++j) {
      if (j == i) continue;
      matrix[i * count + j] = height(i) / (height(j) * (nodes[i] - nodes[j]));
      matrix[i * count + i] -= matrix[i * count + j];  // A constant has no slope.
    }
  }
  return matrix;
}

std::vector<double> Lobatto::interpolation(const std::vector<double>& points) const {
  std::vector<double> matrix;
  for (const double x : points) {
    for (const double node : nodes) {
      double& value = matrix.emplace_back(1);
      for (const double other : nodes) value *= other == node ? 1 : (x - other) / (node - other);
    }
  }
  return matrix;
}

}  // namespace dg
