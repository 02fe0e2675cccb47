#include "memory/stream_uses.hpp"

#include "core/completions.hpp"
#include "core/counting.hpp"

namespace cistern::detail {

void StreamUses::Use::mark_release() const noexcept {
  try {
    stream->mark();
  } catch (const std::exception&) {
    // Reuse asks for the event again, and is able to throw.
  }
}

bool StreamUses::Use::finished() const {
  return stream->reached(ticket) || stream->mark_after(ticket).event->done();
}

bool StreamUses::Use::may_stall() const noexcept {
  try {
    return stream->may_stall() && !stream->reached(ticket) && stream->mark_after(ticket).may_stall;
  } catch (const std::exception&) {
    return false;  // A device that has failed waits for nothing.
  }
}

void StreamUses::add_other(StreamState& stream) {
  if (stream.runs_inline()) return;  // Its work has run by the time that a holder lets go.
  const std::lock_guard lock(mutex_);
  if (std::ranges::none_of(uses_, [&](const Use& use) { return use.stream.get() == &stream; })) {
    uses_.push_back({stream.shared_from_this()});
  }
  latest_.store(&stream, std::memory_order_relaxed);
  // A long-lived buffer must not collect every stream that has come and gone.
  std::erase_if(uses_, [](const Use& use) { return use.stream->closed(); });
}

bool StreamUses::can_hand_over(const StreamState* stream) const {
  if (stream == nullptr || stream->runs_inline()) return false;
  const Device taker = stream->device();
  return std::ranges::all_of(uses_, [&](const Use& use) {
    const Device giver = use.stream->device();
    const bool one_driver =
        giver == taker || (giver.kind() == DeviceKind::Cuda && taker.kind() == DeviceKind::Cuda);
    return use.stream.get() == stream || use.known_finished() ||
           (one_driver && !use.stream->may_stall());
  });
}

bool StreamUses::hand_over(StreamState& stream) {
  for (const Use& use : uses_) {
    if (use.stream.get() == &stream || use.stream->reached(use.ticket)) continue;
    const StreamState::Mark end = use.stream->mark_after(use.ticket);
    if (end.may_stall) return false;
    stream.wait_for(end.event);
  }
  return true;
}

bool StreamUses::finished() {
  // Every stream is asked, so that each has an event that a later search can find done.
  if (std::ranges::count_if(uses_, &Use::finished) != std::ssize(uses_)) return false;
  clear();
  return true;
}

bool StreamUses::may_stall() const noexcept { return std::ranges::any_of(uses_, &Use::may_stall); }

bool StreamUses::postpone(const std::function<void()>& retry) noexcept {
  for (const Use& use : uses_) {
    if (!use.may_stall()) continue;
    const Use stalled = use;  // Another thread may run `retry` at once, and end this object.
    if (stalled.stream->postpone(stalled.ticket, retry)) return true;
  }
  return false;
}

std::vector<Event> StreamUses::take_marks() {
  std::vector<Event> marks;
  marks.reserve(uses_.size());
  for (const Use& use : uses_) marks.push_back(mark_end(*use.stream));
  clear();
  return marks;
}

void StreamUses::wait() noexcept {
  for (const Use& use : uses_) {
    try {
      if (use.finished()) continue;
      count_host_wait();
      use.stream->mark_after(use.ticket).event->block();
    } catch (const std::exception&) {
      // A device that has failed runs nothing more, and its stream's next wait says why.
    }
  }
  clear();
}

}  // namespace cistern::detail
