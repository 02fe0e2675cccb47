#pragma once

#include "bandwidth/plan.hpp"

namespace cistern::cli::bandwidth {

/// What the tests are planned for.
struct Machine {
  std::vector<Endpoint> endpoints;
  std::vector<Place> vulkan;  ///< The real GPUs, each in one rank.
  Plan listed;                ///< The copies of the user's file.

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
