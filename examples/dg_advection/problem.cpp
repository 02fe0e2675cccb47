#include "problem.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "lobatto.hpp"

namespace dg {
namespace {

std::size_t power(std::size_t base, int exponent) {
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

/// At a point of an element's grid, whose places along each axis are `nodes`.
double exact(const Problem& problem, std::size_t element, std::size_t point,
             const std::vector<double>& nodes, double time) {
  element += problem.first_layer * problem.layer_elements();
  double sum = 0;
  for (const double velocity : problem.velocity) {
    const double place =
        static_cast<double>(element % problem.side) + (nodes[point % nodes.size()] + 1) / 2;
    sum += -1 + place * problem.element_width() - velocity * time;
    element /= problem.side;
    point /= nodes.size();
  }
  return 1 + std::sin(std::numbers::pi * sum) / 2;
}

/// Applies `matrix` along the fastest axis, which then becomes the slowest.
std::vector<double> along_next_axis(const std::vector<double>& matrix, std::size_t columns,
                                    const std::vector<double>& values) {
  std::vector<double> result;
  for (auto row = matrix.begin(); row != matrix.end();
       row += static_cast<std::ptrdiff_t>(columns)) {
    for (std::size_t line = 0; line < values.size(); line += columns) {
      result.push_back(std::inner_product(&values[line], &values[line] + columns, row, 0.0));
    }
  }
  return result;
}

}  // namespace

std::size_t Problem::layer_elements() const { return power(side, dimensions() - 1); }

std::size_t Problem::face_nodes() const { return power(order + 1, dimensions() - 1); }

double Problem::time_step() const {
  double speed = 0;
  for (const double each : velocity) speed += std::abs(each);
  return std::fmin(kEndTime, cfl * element_width() / ((order + 1) * speed));
}

std::vector<double> Problem::initial_values() const {
  const Lobatto basis(order + 1);
  const std::size_t nodes = element_nodes();
  std::vector<double> values(elements() * nodes);
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = exact(*this, at / nodes, at % nodes, basis.nodes, 0);
  return values;
}

double Problem::squared_error(std::span<const double> values) const {
  const Lobatto fine(2 * order + 1);
  const std::vector<double> matrix = Lobatto(order + 1).interpolation(fine.nodes);
  double sum = 0;
  for (std::size_t element = 0; element < elements(); ++element) {
    const std::span<const double> own = values.subspan(element * element_nodes(), element_nodes());
    std::vector<double> refined(own.begin(), own.end());
    for (int axis = 0; axis < dimensions(); ++axis)
      refined = along_next_axis(matrix, order + 1, refined);
    for (std::size_t point = 0; point < refined.size(); ++point) {
      double weight = 1;
      for (int axis = 0; axis < dimensions(); ++axis) {
        weight *=
            fine.weights[point / power(fine.nodes.size(), axis) % fine.nodes.size()] / (2.0 * side);
      }
      sum +=
          weight * std::pow(refined[point] - exact(*this, element, point, fine.nodes, kEndTime), 2);
    }
  }
  return sum;
}

}  // namespace dg
