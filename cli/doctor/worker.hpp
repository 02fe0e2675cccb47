#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "child.hpp"

// The doctor never touches a driver itself. It starts workers, `cistern doctor --worker JOB...`,
// which answer with outcomes.
namespace cistern::cli::doctor {

inline constexpr std::chrono::seconds kMaxPatience = std::chrono::hours(1);

struct Outcome {
  bool ok = false;
  std::string detail;
};

class Worker {
 public:
  /// The jobs are:
  /// - `list FAMILY`: one outcome, with the indices of its members.
  /// - `check FAMILY INDEX FIRST`: one outcome for each check of that subject, from `FIRST` on.
  /// - `memory`, `timeline`: one outcome, for the other side of a sharing.
  explicit Worker(std::vector<std::string> job);

  HandleSocket& socket() { return child_.socket(); }

  /// Throws `ChildLost`.
  Outcome next(std::chrono::seconds patience);

 private:
  Child child_;
};

/// What a worker's process does.
void work(const std::vector<std::string>& job);

}  // namespace cistern::cli::doctor
