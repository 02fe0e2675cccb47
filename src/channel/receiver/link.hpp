#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "channel/membership.hpp"
#include "channel/messages.hpp"
#include "channel/receiver/queue_reader.hpp"
#include "cistern/channel/result.hpp"
#include "cistern/memory/handle_socket.hpp"
#include "cistern/memory/timeline.hpp"

namespace cistern::detail {

/// A receiver's connection to one sender on its host. The frames that it holds keep it alive.
class Link {
 public:
  struct MappedSlot {
    Allocation memory;
    std::size_t offset_bytes = 0;
    std::size_t size_bytes = 0;
  };

  /// Blocking. Throws `FormatError` for a welcome that makes no sense.
  Link(std::shared_ptr<Membership> membership, HandleSocket socket, const Welcome& welcome,
       LagPolicy lag);

  const decltype(Welcome::descriptor)& greeting() const { return greeting_; }
  Control& control() const { return *static_cast<Control*>(control_memory_.data()); }
  QueueReader& queue() { return queue_; }

  /// Keeps only host memory alive.
  std::shared_ptr<Bell> bell() const;

  /// `Ended`, `SenderLost`, or `Ok` while frames may still come. Thread-safe.
  ChannelStatus sender_status() const;

  /// Takes in the handles that have come, which keeps the socket from filling up. Thread-safe.
  void collect();

  /// Null until `map` has mapped it.
  const MappedSlot* slot(std::size_t index) const {
    return index < mapped_.size() && mapped_[index].memory ? &mapped_[index] : nullptr;
  }

  /// Blocking. Maps a slot where `wanted`'s device reaches it, if that can be. Null if its handle
  /// has yet to come.
  const MappedSlot* map(std::size_t index, const Location& wanted);

  /// Queued. Has a GPU's stream wait for a value that the sender's timeline has reached, which is
  /// what makes the frame's writes visible to it by Vulkan's rules.
  [[gnu::noinline]] void acquire(std::uint64_t timeline_value, StreamRef stream);

 private:
  const std::shared_ptr<Membership> membership_;
  const decltype(Welcome::descriptor) greeting_;
  const Allocation control_memory_;
  QueueReader queue_;
  std::vector<MappedSlot> mapped_;
  std::optional<Timeline> timeline_;

  std::mutex mutex_;
  std::optional<HandleSocket> socket_;
  bool awaits_timeline_;
  std::optional<ExportedTimeline> timeline_offer_;
  std::deque<SlotOffer> offers_;
};

}  // namespace cistern::detail
