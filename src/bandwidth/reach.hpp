#pragma once

#include "bandwidth/state.hpp"

// Who runs a copy, and how that device gets at the memory. Every rank works out the same answers.

namespace cistern::detail {

struct Way {
  bandwidth::Endpoint runner;
  bandwidth::Route route = bandwidth::Route::Local;
};

/// Throws `Unavailable` if there is none.
Way way_of(const BenchmarkState& benchmark, const bandwidth::Copy& copy);

/// Throws `Unavailable` if `user` cannot map the region.
bandwidth::Route route_to(const RegionState& region, const bandwidth::Endpoint& user);

/// Collective. The region as `user` sees it, in that device's rank. It is mapped once.
Allocation reach(const BenchmarkState& benchmark, RegionState& region,
                 const bandwidth::Endpoint& user);

/// Of the link that a copy uses, in copied bytes a second.
std::optional<double> peak_of(const bandwidth::Copy& copy, const Way& way);

}  // namespace cistern::detail
