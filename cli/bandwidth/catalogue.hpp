#pragma once

#include <functional>

#include "bandwidth/machine.hpp"

namespace cistern::cli::bandwidth {

struct Test {
  std::string name;
  std::vector<std::string> suites;
  std::string description;
  std::string needs;  ///< What a machine lacks if the plan is empty.
  std::function<Plan(const Machine&)> plan;

  /// Whether its links should be alike. Those that compete for a host get unequal shares.
  bool alike = true;
  bool quadratic = false;  ///< Its time grows with the square of the ranks.
  bool all_gpus = false;   ///< With one GPU, it repeats another test.
  bool latency = false;    ///< Each destination follows a chain in its source.
  std::size_t most_bytes = SIZE_MAX;

  /// Whether `word` is its name, another that nvbandwidth has for it, or one of its suites.
  bool answers_to(std::string_view word) const;
};

/// In the order in which they run.
const std::vector<Test>& catalogue();
std::vector<std::string> suite_names();

/// Throws `InvalidArgument`, in the name of `where`, unless a test answers to `word`.
void require_known(const std::string& word, const std::string& where);

}  // namespace cistern::cli::bandwidth
