#pragma once

#include <mutex>
#include <optional>
#include <thread>

#include "channel/sender/outbox.hpp"
#include "cistern/memory/timeline.hpp"

namespace cistern::detail {

/// Puts publishing in stream order. A thread of its own waits for the streams, and only then tells
/// the receivers: so no GPU waits for another process, and a death never shows half a frame.
/// Thread-safe.
class Publisher {
 public:
  Publisher(Outbox& outbox, const Location& location, WaitMode wait);
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;

  /// The outbox must have been flushed.
  ~Publisher();

  /// What Vulkan streams signal behind each frame, if the driver can export it. Without one, the
  /// wait on the host is all that orders a frame, as a fence would.
  const std::optional<Timeline>& timeline() const { return timeline_; }

  /// `stream` may be null. If it throws, the slot is still the caller's.
  void publish(Slot& slot, const StreamRef* stream);

 private:
  void note(Slot& slot, StreamRef stream);
  void publish_in_turn(Slot& slot);
  void signal(Slot& slot, StreamRef stream);
  void start();
  void run();

  Outbox& outbox_;
  const WaitMode wait_;
  const std::optional<Timeline> timeline_;
  std::mutex mutex_;
  std::uint64_t signalled_ = 0;
  std::optional<Event> last_signal_;
  std::once_flag started_;
  Bell bell_{};
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace cistern::detail
