#pragma once

#include "interrupt.hpp"

namespace cistern::cli {

/// Keeps a rate without drift, and does not catch up in a burst after a delay.
class Pacer {
 public:
  /// A rate of 0 never waits.
  explicit Pacer(double rate_hz) : period_(rate_hz > 0 ? 1 / rate_hz : 0) {}

  /// Waits until the next frame is due, which the first is at once. False after an interrupt.
  bool wait();

 private:
  using Seconds = std::chrono::duration<double>;

  Seconds period_;
  Clock::time_point start_ = Clock::now();
  Seconds due_{0};
};

}  // namespace cistern::cli
