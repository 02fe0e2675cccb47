#pragma once

#include <memory>
#include <mutex>
#include <utility>

#include "channel/bell.hpp"

namespace cistern::detail {

/// The bell that a receiver sleeps on now: that of its seat in its sender's queue or, between
/// senders, that of its place in the roster. Thread-safe.
class Alarm {
 public:
  /// Null once the receiver has ended.
  std::shared_ptr<Bell> bell() const {
    const std::lock_guard lock(mutex_);
    return bell_;
  }

  /// Whoever sleeps on the old one wakes up, and asks again.
  void move_to(std::shared_ptr<Bell> bell) {
    const std::lock_guard lock(mutex_);
    if (bell_) bell_->ring_regardless();
    bell_ = std::move(bell);
    if (bell_) heard_ = Bell::rings_of(bell_->overhear());
  }

  void ring() const {
    const std::lock_guard lock(mutex_);
    if (bell_) bell_->ring();
  }

  void ring_regardless() const {
    const std::lock_guard lock(mutex_);
    if (bell_) bell_->ring_regardless();
  }

  /// Whether it has rung since the last such call.
  bool has_rung() {
    const std::lock_guard lock(mutex_);
    const std::uint32_t rings = Bell::rings_of(bell_->overhear());
    return std::exchange(heard_, rings) != rings;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<Bell> bell_;
  std::uint32_t heard_ = 0;
};

}  // namespace cistern::detail
