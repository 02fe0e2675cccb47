#pragma once

#include <atomic>
#include <thread>

#include "channel/receiver/alarm.hpp"
#include "channel/receiver/intake.hpp"

namespace cistern::detail {

/// A receiver's own thread. It rings the alarm when the sender dies and, once there is a handle to
/// poll, raises that whenever the alarm rings.
class Watcher {
 public:
  Watcher(Membership& membership, Intake& intake, Alarm& alarm);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  bool polled() const { return polled_.load(); }

  /// Makes it on first use.
  const NativeHandle& flag();

 private:
  void run();
  void sleep();

  Membership& membership_;
  Intake& intake_;
  Alarm& alarm_;
  NativeHandle flag_;
  std::atomic<bool> polled_ = false;
  std::atomic<bool> stopping_ = false;
  Bell bell_{};
  std::thread thread_;
};

}  // namespace cistern::detail
