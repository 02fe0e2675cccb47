#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/stream_state.hpp"

namespace cistern::detail {

/// The streams that may still touch a block. `add` is thread-safe; the rest is for the block's
/// sole owner, after its last holder has let go.
class StreamUses {
 public:
  void add(StreamState& stream);

  /// Fixes the work that counts: whatever the streams have queued by now. Records an event only on
  /// foreign streams.
  void seal() noexcept;

  /// Whether only `stream`, which may be null, is left, judged without asking a driver.
  bool at_most(const StreamState* stream);

  /// Whether all the work has run. Never blocks.
  bool finished();

  /// Makes `stream` wait for the others, and says whether it could without blocking the host.
  bool hand_over(StreamState& stream);

  /// Blocking. Returns when all the work has run.
  void wait() noexcept;

 private:
  struct Use {
    std::shared_ptr<StreamState> stream;
    std::uint64_t ticket = 0;
    std::shared_ptr<EventState> event;

    /// An event at or after the release, recorded on first need.
    const std::shared_ptr<EventState>& end();
    bool known_finished() const { return stream->has_passed(ticket); }
  };

  std::mutex mutex_;
  std::vector<Use> uses_;
};

}  // namespace cistern::detail
