#pragma once

#include <atomic>
#include <chrono>

#include "channel/bell.hpp"
#include "cistern/channel/options.hpp"
#include "cistern/channel/result.hpp"

namespace cistern::detail {

/// How often an end's own thread looks whether its peers live.
inline constexpr std::chrono::milliseconds kWatchPeriod{20};

inline os::Deadline deadline_in(ChannelTimeout timeout) {
  if (timeout > std::chrono::years(100)) return os::Deadline::max();
  return os::Deadline::clock::now() + std::chrono::ceil<os::Deadline::duration>(timeout);
}

inline bool has_passed(os::Deadline deadline) {
  return deadline != os::Deadline::max() && os::Deadline::clock::now() >= deadline;
}

/// The blocking, timed and try calls of one end of a channel.
class Waiter {
 public:
  explicit Waiter(WaitMode mode) : mode_(mode) {}

  /// The caller then rings the bell.
  void cancel() { cancelled_.store(true); }
  bool cancelled() const { return cancelled_.load(); }

  /// Repeats `attempt` until it gives true. `bell` gives a pointer to the one to sleep on.
  template <class Attempt, class GetBell>
  ChannelStatus until(Attempt&& attempt, GetBell&& bell, ChannelTimeout timeout) {
    return until(attempt, bell, timeout, [] { return true; });
  }

  /// Likewise, but it mostly spins on `hint`, which is cheaper and tells of the usual success.
  template <class Attempt, class GetBell, class Hint>
  ChannelStatus until(Attempt&& attempt, GetBell&& bell, ChannelTimeout timeout, Hint&& hint) {
    if (!(timeout.count() > 0)) return attempt() ? ChannelStatus::Ok : ChannelStatus::Timeout;
    if (take_cancellation()) return ChannelStatus::Cancelled;
    if (attempt()) return ChannelStatus::Ok;
    const os::Deadline deadline = deadline_in(timeout);
    do {
      if (mode_ == WaitMode::Spin ? spin(attempt, hint) : sleep(attempt, *bell(), deadline)) {
        return ChannelStatus::Ok;
      }
      if (take_cancellation()) return ChannelStatus::Cancelled;
    } while (!has_passed(deadline));
    return ChannelStatus::Timeout;
  }

 private:
  /// A pause can take as long as a frame does to arrive, so there are few.
  static constexpr int kHintsPerPause = 1024;

  template <class Attempt, class Hint>
  static bool spin(Attempt& attempt, Hint& hint) {
    for (int i = 0; i < kHintsPerPause && !hint(); ++i) continue;
    if (attempt()) return true;
    os::relax();
    return false;
  }

  template <class Attempt>
  bool sleep(Attempt& attempt, Bell& bell, os::Deadline deadline) {
    const std::uint32_t ticket = bell.arm();
    if (attempt()) return true;
    if (cancelled_.load()) return false;
    bell.sleep(ticket, deadline);
    return !cancelled_.load() && attempt();
  }

  bool take_cancellation() { return cancelled_.load() && cancelled_.exchange(false); }

  const WaitMode mode_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace cistern::detail
