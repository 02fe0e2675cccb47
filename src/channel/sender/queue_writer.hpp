#pragma once

#include <array>
#include <optional>
#include <vector>

#include "channel/control.hpp"

namespace cistern::detail {

/// The sender's half of the queue: it adds frames, and works out which slots nobody reads. Of what
/// receivers write it uses nothing as an index. One thread at a time may call it.
///
/// A frame is queued until it is withdrawn, then lingers while a receiver holds it, and then its
/// slot is free.
class QueueWriter {
 public:
  QueueWriter(Control& control, std::size_t depth);

  /// The receiver in `seat` gets the frames from the next one on.
  void admit(std::size_t seat, Terms terms);
  void evict(std::size_t seat);

  /// Whether a frame could be added behind `reserved` others, and no receiver lose one against its
  /// will.
  bool has_room(std::size_t reserved);

  void free_slot(std::uint32_t slot) { free_.push_back(slot); }

  /// The free slot that was used last, which is the most likely to be in a cache.
  std::optional<std::uint32_t> take_slot();

  /// Likewise, after dropping the oldest frames that only dropping receivers still want.
  std::optional<std::uint32_t> take_slot_by_dropping();

  /// What `take_slot` would give without looking at the receivers.
  std::optional<std::uint32_t> next_slot() const;

  /// Numbers the frame, for which there was room, and wakes the receivers that sleep.
  void push(FrameHeader header);

  void close(Control::State state);

  std::uint64_t published() const { return head_; }

  /// It may run beside any call but `admit` and `evict`.
  std::uint64_t dropped() const;

  std::size_t receivers() const;
  std::size_t free_slots();

 private:
  struct Reader {
    Control::Seat* seat;
    Terms terms;
    bool left() const { return seat->left.load() != 0; }
  };
  struct Lingering {
    Stamp stamp;
    std::uint32_t slot;
  };

  std::uint64_t dropped_by(const Reader& reader) const;
  bool held(Stamp stamp) const;
  void reclaim();
  void withdraw_before(std::uint64_t sequence);

  Control& control_;
  const std::size_t depth_;
  std::uint64_t head_ = 0;    // The next frame.
  std::uint64_t oldest_ = 0;  // The first that is queued.
  std::uint64_t floor_ = 0;   // No receiver that holds the sender back wants an earlier one.
  std::uint64_t reclaimed_ns_ = 0;
  std::uint64_t dropped_by_evicted_ = 0;
  std::vector<Reader> readers_;
  std::vector<Lingering> lingering_;
  std::vector<std::uint32_t> free_;
  std::array<std::uint32_t, 2 * ChannelLimits::kQueueFrames> queued_slots_{};
};

}  // namespace cistern::detail
