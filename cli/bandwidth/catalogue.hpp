#pragma once

#include <functional>

#include "bandwidth/machine.hpp"

namespace cistern::cli::bandwidth {

/// How alike a test's links should be.
enum class Peers {
  Equal,
  Competing,  ///< They share a host's memory, cores or network, and get unequal parts of it.
  Unrelated,
};

struct Test {
  std::string name;
  std::vector<std::string> suites;
  std::string description;
  std::string needs;  ///< What a machine lacks if the plan is empty.
  std::function<Plan(const Machine&)> plan;

  Peers peers = Peers::Equal;
  bool between_gpus = false;  ///< It is planned within each NVLink domain.
  bool quadratic = false;     ///< Its time or memory grows with the square of the ranks.
  bool all_gpus = false;      ///< With one GPU, it repeats another test.
  bool latency = false;       ///< Each destination follows a chain in its source.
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
