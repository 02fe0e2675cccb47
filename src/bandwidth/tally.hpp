#pragma once

#include <algorithm>

#include "bandwidth/lane.hpp"

namespace cistern::detail {

/// Counts a copy's passes by the host's clock. They run in batches, which grow until the cost of
/// starting one no longer shows.
class Tally {
 public:
  void start(const Pace& pace, LaneClock::time_point now) {
    pace_ = pace;
    start_ = batch_start_ = now;
    passes_ = 0;
    elapsed_ = {};
  }

  int batch() const { return batch_; }

  /// A batch has just ended.
  void count() {
    const LaneClock::time_point now = LaneClock::now();
    passes_ += batch_;
    elapsed_ = now - start_;
    if (now - batch_start_ < pace_.time / 8) batch_ = std::min(2 * batch_, kLargestBatch);
    batch_start_ = now;
  }

  bool reached() const { return passes_ >= pace_.passes && elapsed_ >= pace_.time; }

  double rate(std::size_t pass_bytes) const {
    return static_cast<double>(passes_) * static_cast<double>(pass_bytes) / elapsed_.count();
  }

 private:
  static constexpr int kLargestBatch = 1 << 16;

  Pace pace_;
  LaneClock::time_point start_;
  LaneClock::time_point batch_start_;
  int batch_ = 1;
  std::int64_t passes_ = 0;
  LaneTime elapsed_{};
};

}  // namespace cistern::detail
