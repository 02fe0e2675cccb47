#pragma once

#include <algorithm>
#include <chrono>

#include "cistern/channel/result.hpp"

// A signal handler may not call `cancel`, so long waits are made of short ones.
namespace cistern::cli {

using Clock = std::chrono::steady_clock;

inline constexpr std::chrono::milliseconds kInterruptCheck(50);

/// From now on Ctrl-C and SIGTERM only set `interrupted`. Another, a second or more after the
/// first, ends the process at once.
void catch_interrupts();

bool interrupted();

inline ChannelStatus status_of(ChannelStatus status) { return status; }

template <class T>
ChannelStatus status_of(const ChannelResult<T>& result) {
  return result.status();
}

/// What a channel's timed `call` gives with that timeout, or `Cancelled` after an interrupt.
template <class Call>
auto interruptibly(Call call, ChannelTimeout timeout = ChannelTimeout::max()) {
  using Result = decltype(call(timeout));
  const Clock::time_point start = Clock::now();
  while (!interrupted()) {
    const ChannelTimeout left = timeout - (Clock::now() - start);
    Result result = call(std::min<ChannelTimeout>(left, kInterruptCheck));
    if (status_of(result) != ChannelStatus::Timeout || left <= kInterruptCheck) return result;
  }
  return Result(ChannelStatus::Cancelled);
}

}  // namespace cistern::cli
