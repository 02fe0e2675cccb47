#pragma once

#include <atomic>

#include "channel/futex.hpp"
#include "channel/link.hpp"
#include "cistern/channel/options.hpp"

namespace cistern::bench {

/// The least that can be done: 64 bytes in one cache line, whose last word says that they are new.
template <WaitMode kWait>
class BareEnd {
 public:
  explicit BareEnd(Pair& pair) : pair_(pair), lines_(pair.next_lines()) {}

  void send(std::uint32_t value) {
    write_payload(lines_.out->words.data(), value, kPayloadWords - 1);
    std::atomic_ref(lines_.out->flag).store(value, std::memory_order_release);
    if constexpr (kWait == WaitMode::Sleep) futex_wake(lines_.out->flag);
  }

  void expect(std::uint32_t value) {
    const std::atomic_ref flag(lines_.in->flag);
    for (std::uint32_t seen = 0; (seen = flag.load(std::memory_order_acquire)) != value;) {
      if constexpr (kWait == WaitMode::Sleep) futex_wait(lines_.in->flag, seen);
    }
    check_payload(lines_.in->words.data(), value, kPayloadWords - 1);
  }

  /// A line's address decides how far it travels on the chip, so each turn has other lines.
  void settle() { lines_ = pair_.next_lines(); }

 private:
  Pair& pair_;
  Pair::Lines lines_;
};

}  // namespace cistern::bench
