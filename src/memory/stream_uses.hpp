#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "core/stream_state.hpp"

namespace cistern::detail {

/// The streams that may still touch a block. `add` is thread-safe; the rest is for the block's
/// sole owner, after its last holder has let go.
class StreamUses {
 public:
  void add(StreamState& stream) {
    if (latest_.load(std::memory_order_relaxed) != &stream) add_other(stream);
  }

  /// Fixes the work that counts: whatever the streams have queued by now. Records an event only on
  /// foreign streams.
  void seal() noexcept {
    for (Use& use : uses_) {
      use.ticket = use.stream->ticket();
      if (use.stream->foreign()) use.mark_release();
    }
  }

  /// Whether `stream`, or anyone if that is null, is known to come after all the work.
  bool free_for(const StreamState* stream) const {
    for (const Use& use : uses_) {
      if (use.stream.get() != stream && !use.known_finished()) return false;
    }
    return true;
  }

  /// Whether `stream`, which may be null, can be made to wait for the others without blocking the
  /// host, or risking a deadlock. Asks no driver.
  bool can_hand_over(const StreamState* stream) const;

  /// Makes `stream` wait for the others, unless that has ceased to be possible.
  bool hand_over(StreamState& stream);

  /// Whether all the work has run. Never blocks.
  bool finished();

  /// Whether some of the work may be waiting for a signal.
  bool may_stall() const noexcept;

  /// If so, has its stream call `retry` when it has run, and returns true.
  bool postpone(const std::function<void()>& retry) noexcept;

  /// Blocking. Returns when all the work has run.
  void wait() noexcept;

  bool empty() const { return latest_.load(std::memory_order_relaxed) == nullptr; }

  /// Forgets the streams, and gives an event behind the work that each has queued by now. Holders
  /// may remain, if none of them uses the block meanwhile.
  std::vector<Event> take_marks();

  /// Begins the block's next life, on `stream` if that is not null.
  void restart(StreamState* stream) {
    if (uses_.size() == 1 && uses_[0].stream.get() == stream) return;
    clear();
    if (stream != nullptr) add_other(*stream);
  }

 private:
  struct Use {
    std::shared_ptr<StreamState> stream;
    std::uint64_t ticket = 0;

    void mark_release() const noexcept;
    bool known_finished() const { return stream->has_passed(ticket); }
    bool finished() const;
    bool may_stall() const noexcept;
  };

  void add_other(StreamState& stream);

  void clear() {
    latest_.store(nullptr, std::memory_order_relaxed);
    uses_.clear();
  }

  std::vector<Use> uses_;
  std::atomic<const StreamState*> latest_ = nullptr;  // Null, or one of `uses_`.
  std::mutex mutex_;
};

}  // namespace cistern::detail
