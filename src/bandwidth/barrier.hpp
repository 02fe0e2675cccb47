#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "os/waiting.hpp"

namespace cistern::detail {

/// As `std::barrier`, which loses wake-ups with MinGW's GCC 12, as all that use `atomic::wait` do.
class Barrier {
 public:
  explicit Barrier(int members) : members_(members), awaited_(members) {}

  void arrive_and_wait() {
    const std::uint32_t round = round_.load();
    if (arrive()) return;
    for (int turns = 0; turns < kTurnsAwake && round_ == round; ++turns) std::this_thread::yield();
    ++sleepers_;
    while (round_ == round) os::sleep_while(round_, round, os::Deadline::max());
    --sleepers_;
  }

  void arrive_and_drop() {
    --members_;
    arrive();
  }

 private:
  static constexpr int kTurnsAwake = 4;

  /// Whether it was the last, and has begun the next round.
  bool arrive() {
    if (--awaited_ != 0) return false;
    awaited_ = members_.load();
    ++round_;
    if (sleepers_ != 0) os::wake_all(round_);
    return true;
  }

  std::atomic<int> members_;
  std::atomic<int> awaited_;
  std::atomic<int> sleepers_ = 0;
  std::atomic<std::uint32_t> round_ = 0;
};

}  // namespace cistern::detail
