#include "memory/stream_uses.hpp"

#include <algorithm>

#include "core/counting.hpp"

namespace cistern::detail {

const std::shared_ptr<EventState>& StreamUses::Use::end() {
  if (!event) event = stream->mark();
  return event;
}

void StreamUses::add(StreamState& stream) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::any_of(uses_, [&](const Use& use) { return use.stream.get() == &stream; })) {
    return;
  }
  // A long-lived buffer must not collect every stream that has come and gone.
  std::erase_if(uses_, [](const Use& use) { return use.stream->closed(); });
  uses_.push_back({stream.shared_from_this()});
}

void StreamUses::seal() noexcept {
  for (Use& use : uses_) {
    use.ticket = use.stream->ticket();
    use.event = nullptr;
    try {
      if (use.stream->foreign()) use.end();
    } catch (const std::exception&) {
      // Reuse asks for the event again, and is able to throw.
    }
  }
}

bool StreamUses::at_most(const StreamState* stream) {
  std::erase_if(uses_,
                [&](const Use& use) { return use.stream.get() != stream && use.known_finished(); });
  return uses_.empty() || (uses_.size() == 1 && uses_[0].stream.get() == stream);
}

bool StreamUses::finished() {
  while (!uses_.empty() && (uses_.back().known_finished() || uses_.back().end()->done())) {
    uses_.pop_back();
  }
  return uses_.empty();
}

bool StreamUses::hand_over(StreamState& stream) {
  const auto same_kind = [&](const Use& use) {
    return use.stream->device().kind() == stream.device().kind();
  };
  if (stream.runs_inline() || !std::ranges::all_of(uses_, same_kind)) return false;
  for (Use& use : uses_) {
    if (use.stream.get() != &stream) stream.wait_for(use.end());
  }
  uses_.clear();
  return true;
}

void StreamUses::wait() noexcept {
  for (Use& use : uses_) {
    try {
      if (use.known_finished() || use.end()->done()) continue;
      count_host_wait();
      use.end()->block();
    } catch (const std::exception&) {
      // A device that has failed runs nothing more, and its stream's next wait says why.
    }
  }
  uses_.clear();
}

}  // namespace cistern::detail
