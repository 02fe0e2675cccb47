#include "channel/sender/publisher.hpp"

#include <system_error>

#include "channel/wait.hpp"
#include "cistern/core/allocation_errors.hpp"
#include "core/stream_state.hpp"

namespace cistern::detail {
namespace {

/// A spinning sender's thread stays awake this long after a frame.
constexpr std::chrono::milliseconds kAlertTime{2};

std::optional<Timeline> exportable_timeline(Device device) {
  if (device.kind() != DeviceKind::Vulkan) return std::nullopt;
  try {
    Timeline timeline(device);
    export_timeline(timeline);
    return timeline;
  } catch (const ExternalMemoryNotSupported&) {
    return std::nullopt;
  }
}

std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

Publisher::Publisher(Outbox& outbox, const Location& location, WaitMode wait)
    : outbox_(outbox), wait_(wait), timeline_(exportable_timeline(location.device)) {}

Publisher::~Publisher() {
  stopping_ = true;
  bell_.ring();
  if (thread_.joinable()) thread_.join();
}

void Publisher::publish(Slot& slot, const StreamRef* stream) {
  if (stream != nullptr) note(slot, *stream);
  slot.header.publish_ns = now_ns();
  slot.header.capture_ns = slot.capture_ns.value_or(slot.header.publish_ns);
  if (!slot.uses.empty() || !outbox_.publish_at_once(slot)) publish_in_turn(slot);
}

void Publisher::note(Slot& slot, StreamRef stream) {
  StreamState& state = StreamState::of(stream);
  state.refuse_while_recording("publish");
  if (state.runs_inline()) state.throw_pending_fault();
  slot.uses.add(state);
  if (timeline_ && state.device() == timeline_->device()) signal(slot, stream);
}

[[gnu::noinline]] void Publisher::publish_in_turn(Slot& slot) {
  start();
  if (outbox_.publish(slot, slot.uses.take_marks())) bell_.ring();
}

void Publisher::signal(Slot& slot, StreamRef stream) {
  const std::lock_guard lock(mutex_);
  // Signals must run in the order of their values, whichever streams they are on.
  if (last_signal_ && !last_signal_->done()) stream.wait_for(*last_signal_);
  timeline_->signal(++signalled_, stream);
  last_signal_ = stream.mark();
  slot.header.timeline_value = signalled_;
}

void Publisher::start() {
  try {
    std::call_once(started_, [this] {
      thread_ = os::start_quiet_thread("cistern-publish", [this] { run(); });
    });
  } catch (const std::system_error& error) {
    throw OutOfMemory("publish: the thread that waits for streams cannot start (", error.what(),
                      ")");
  }
}

void Publisher::run() {
  const auto has_work = [this] { return outbox_.has_unsettled() || stopping_; };
  const auto bell = [this] { return &bell_; };
  Waiter asleep(WaitMode::Sleep);
  while (!stopping_) {
    // It yields, since it may share a core with the thread that publishes or with a stream's.
    const os::Deadline drowsy =
        deadline_in(wait_ == WaitMode::Spin ? kAlertTime : ChannelTimeout());
    while (!has_work() && !has_passed(drowsy)) std::this_thread::yield();
    asleep.until(has_work, bell, ChannelTimeout::max());
    if (outbox_.has_unsettled()) outbox_.settle_next();
  }
}

}  // namespace cistern::detail
