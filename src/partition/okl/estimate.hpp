#pragma once

#include <span>

#include "partition/okl/syntax.hpp"

// What the host can work out of a kernel's integers. Nothing means that it cannot.

namespace cistern::detail::okl {

struct Known {
  std::span<const std::optional<std::int64_t>> scalars;  ///< By the place of the parameter.
  std::optional<std::int64_t> most_elements;  ///< The runner's, for a limit of `K[part]`.
  bool loose = false;                         ///< It stands for any other `K[part]` too.
};

std::optional<std::int64_t> value_of(const Expr& expr, const Known& known = {});

/// The most that the loop can make, unless `known` is loose. Throws `InvalidArgument` if its step
/// would never take it to its limit.
std::optional<std::int64_t> trips_of(const Loop& loop, const Known& known = {});

/// Roughly the operations of `body`, with one trip of each parallel loop.
double cost_of(const Body& body);

}  // namespace cistern::detail::okl
