#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace cistern::detail {

/// Paces a loop that polls MPI, which has no call that sleeps. `mpirun` binds all of a rank's
/// threads to one core, so the loop must not spin for long without cause.
class Backoff {
 public:
  using Clock = std::chrono::steady_clock;

  /// For an answer to what has just happened.
  static constexpr std::chrono::microseconds kForAnswer{200};

  /// For a chunk on its way, which moves only while both ranks poll. One that takes longer than
  /// this has a slow link or a stopped peer.
  static constexpr std::chrono::microseconds kForChunk = std::chrono::milliseconds(200);

  void note_progress() { last_progress_ = Clock::now(); }

  /// Zero for `spin` after the last progress. Then it adds an eighth to any wait, up to 1 ms.
  std::chrono::nanoseconds next_pause(std::chrono::microseconds spin) const {
    const std::chrono::nanoseconds idle = Clock::now() - last_progress_;
    if (idle < spin) return {};
    return std::min<std::chrono::nanoseconds>(idle / 8, std::chrono::milliseconds(1));
  }

  void pause(std::chrono::microseconds spin) const {
    const std::chrono::nanoseconds length = next_pause(spin);
    if (length.count() == 0) return std::this_thread::yield();
    std::this_thread::sleep_for(length);
  }

 private:
  Clock::time_point last_progress_ = Clock::now();
};

}  // namespace cistern::detail
