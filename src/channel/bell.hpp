#pragma once

#include <atomic>
#include <cstdint>

#include "os/waiting.hpp"

namespace cistern::detail {

/// Wakes the threads, of any process, that wait for something to change. A waiter arms it, looks
/// once more and sleeps; whoever has made the change rings it. Both the change and the look must be
/// sequentially consistent. No death can leave it in a bad state, but a ring may be lost with it.
class Bell {
 public:
  /// Gives the ticket to sleep with.
  std::uint32_t arm() { return word_.fetch_or(kArmed) | kArmed; }

  /// A ticket that sleeps through everything but the rings that others ask for.
  std::uint32_t overhear() const { return word_.load(); }

  void sleep(std::uint32_t ticket, os::Deadline deadline) const {
    os::sleep_while(word_, ticket, deadline);
  }

  /// One load, unless it is armed.
  void ring() noexcept {
    if ((word_.load() & kArmed) != 0) ring_regardless();
  }

  void ring_regardless() noexcept {
    std::uint32_t word = word_.load();
    while (!word_.compare_exchange_weak(word, (word | kArmed) + 1)) continue;
    os::wake_all(word_);
  }

  static std::uint32_t rings_of(std::uint32_t ticket) { return ticket >> 1; }

 private:
  static constexpr std::uint32_t kArmed = 1;

  std::atomic<std::uint32_t> word_;  // Twice the rings, and whether it is armed.
};

}  // namespace cistern::detail
