#pragma once

#include <functional>

#include "bandwidth/health.hpp"
#include "bandwidth/meter.hpp"

namespace cistern::cli::bandwidth {

using Rounds = std::vector<std::vector<Result>>;

/// One result for each link. Of several, the middle one stands, with the fault of any.
std::vector<Result> middle_results(const Rounds& rounds);

/// Collective. Runs a test's plan into `outcome`, and judges it. A link that seems slow is measured
/// again, and the better figure stands. `before_round` may throw in all ranks to end the test; that
/// and a failure become its error.
void run_trial(Meter& meter, const Plan& plan, const Criteria& criteria, Outcome& outcome,
               const std::function<void(std::size_t round)>& before_round);

}  // namespace cistern::cli::bandwidth
