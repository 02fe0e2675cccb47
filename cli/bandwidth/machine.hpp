#pragma once

#include <functional>
#include <map>

#include "bandwidth/plan.hpp"

namespace cistern::cli::bandwidth {

/// What the tests are planned for.
struct Machine {
  std::vector<Endpoint> endpoints;
  std::vector<Place> vulkan;  ///< The real GPUs, each in one rank.
  Plan listed;                ///< The copies of the user's file.

  /// The NVLink domain of each host, by its `node`. Empty if that was not tried.
  std::map<int, std::size_t> domains;
  std::string unjoined;  ///< Why there is more than one.

  /// What `plan` gives for the GPUs of each domain, one after another.
  Plan in_each_domain(const std::function<Plan(const Sites&)>& plan) const;

  /// Sentences on the hosts that are alone in their domain, where others are not.
  std::vector<std::string> cut_off_hosts() const;

  /// Each rank's host memory, and each GPU's own.
  Sites ranks() const;
  Sites gpus() const;

  /// The CPU of each host's first rank.
  std::vector<Endpoint> hosts() const;

  /// Ranks may share one.
  std::size_t distinct_gpus() const;

  /// What a reader of the figures should know, though it may be by design.
  std::vector<std::string> notes() const;
};

}  // namespace cistern::cli::bandwidth
