#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "child.hpp"
#include "demo/run.hpp"
#include "demo/sample.hpp"

namespace cistern::cli::demo {

/// One of the demo's processes, as its parent sees it.
class Member {
 public:
  /// `role` is "simulator", "builder" or "consumer".
  Member(std::string role, const Request& request);

  Child& process() { return child_; }

  /// Its next sample, if one comes in time. Throws, and names it, if it has failed or ended.
  std::optional<Sample> hear(std::chrono::milliseconds patience);

 private:
  std::string role_;
  Child child_;
};

}  // namespace cistern::cli::demo
