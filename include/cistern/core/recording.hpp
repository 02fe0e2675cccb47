#pragma once

#include <functional>
#include <memory>

#include "cistern/core/stream.hpp"

namespace cistern {

/// Work that was captured once and can be queued again in one call: a CUDA graph on a GPU, a list
/// of tasks on the CPU. It keeps every buffer that it uses alive. Memory that a view borrowed from
/// you must outlive the last replay.
class Recording {
 public:
  Recording(Recording&& other) noexcept;
  Recording& operator=(Recording&& other) noexcept;
  ~Recording();

  /// Queued. Runs the captured work on any stream of the device that it was recorded on. Replays
  /// of one recording run one after another, and one thread at a time queues them.
  void replay(StreamRef stream) const;

 private:
  friend Recording record(StreamRef stream, const std::function<void()>& calls);
  struct State;

  explicit Recording(std::unique_ptr<const State> state);

  std::unique_ptr<const State> state_;
};

/// Runs `calls` and captures what they queue on `stream`, without running that work. A call that
/// is not recordable throws `InvalidState`; the stream is usable again after any exception.
[[nodiscard]] Recording record(StreamRef stream, const std::function<void()>& calls);

}  // namespace cistern
