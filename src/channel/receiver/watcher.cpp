#include "channel/receiver/watcher.hpp"

#include <system_error>

#include "channel/wait.hpp"
#include "os/threads.hpp"

namespace cistern::detail {

Watcher::Watcher(Membership& membership, Intake& intake, Alarm& alarm)
    : membership_(membership), intake_(intake), alarm_(alarm) {
  try {
    thread_ = os::start_quiet_thread("cistern-watch", [this] { run(); });
  } catch (const std::system_error& error) {
    throw OutOfMemory(membership.name().label(), ": its thread cannot start (", error.what(), ")");
  }
}

Watcher::~Watcher() {
  stopping_ = true;
  bell_.ring_regardless();
  alarm_.ring_regardless();
  thread_.join();
}

const NativeHandle& Watcher::flag() {
  if (polled()) return flag_;
  try {
    flag_ = NativeHandle(os::make_flag());
  } catch (const std::system_error& error) {
    throw IoError("poll_handle: ", error.code().message());
  }
  polled_ = true;
  bell_.ring_regardless();
  return flag_;
}

void Watcher::run() {
  while (!stopping_) {
    membership_.keep_watch();
    if (intake_.keep_watch()) alarm_.ring_regardless();
    sleep();
  }
}

void Watcher::sleep() {
  if (const std::uint32_t ticket = bell_.overhear(); !polled()) {
    if (!stopping_) bell_.sleep(ticket, deadline_in(kWatchPeriod));
    return;
  }
  const std::shared_ptr<Bell> bell = alarm_.bell();
  const std::uint32_t ticket = bell->overhear();
  if (alarm_.has_rung()) os::raise_flag(flag_.get());
  if (!stopping_ && bell == alarm_.bell()) bell->sleep(ticket, deadline_in(kWatchPeriod));
}

}  // namespace cistern::detail
