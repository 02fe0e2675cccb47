#pragma once

#include <algorithm>
#include <bit>

#include "channel/control.hpp"
#include "cistern/core/error.hpp"

namespace cistern::detail {

/// One receiver's half of the queue. It holds each frame in a numbered hand. One thread at a time
/// takes frames, and any may release them.
class QueueReader {
 public:
  QueueReader(Control& control, std::size_t seat, LagPolicy lag, bool releases_awaited)
      : control_(control),
        seat_(control.seats.at(seat)),
        drops_(lag == LagPolicy::DropOldest),
        releases_awaited_(releases_awaited),
        cursor_(seat_.cursor.load()) {}

  Bell& bell() const { return seat_.bell; }

  bool has_frame() const {
    const std::uint64_t next = next_sequence();
    return control_.entry(next).stamp.load() > next;
  }

  /// Holds the next frame, if there is one, and gives its header. It stays next until `advance`.
  bool claim(std::size_t hand, FrameHeader& header) {
    while (true) {
      const std::uint64_t next = next_sequence();
      const Control::Entry& entry = control_.entry(next);
      const Stamp stamp = entry.stamp.load();
      if (stamp <= next) return false;
      std::array<std::uint64_t, sizeof header / 8> words;
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = entry.header[i].load(std::memory_order_acquire);
      }
      if (!hold(hand, next)) continue;
      header = std::bit_cast<FrameHeader>(words);
      if (stamp == next + 1 && header.sequence == next) return true;
      release(hand);
      throw_misplaced(next);
    }
  }

  /// Moves past the frame that was claimed. Gives the number that were dropped before it.
  std::uint64_t advance(std::uint64_t sequence) {
    const std::uint64_t dropped = sequence - cursor_;
    seat_.cursor.store(cursor_ = sequence + 1);
    count(dropped);
    control_.sender_bell.ring();
    return dropped;
  }

  void release(std::size_t hand) noexcept {
    if (!releases_awaited_) return seat_.held[hand].store(0, std::memory_order_release);
    seat_.held[hand].store(0);
    control_.sender_bell.ring();
  }

  /// Stops holding the sender back. Gives the number of frames dropped since the last one taken.
  std::uint64_t leave() noexcept {
    if (seat_.left.load() != 0) return 0;
    const std::uint64_t dropped = next_sequence() - cursor_;
    seat_.left.store(1);
    count(dropped);
    control_.sender_bell.ring();
    return dropped;
  }

 private:
  [[noreturn, gnu::noinline]] static void throw_misplaced(std::uint64_t sequence) {
    throw FormatError("another frame stands in the place of frame ", sequence);
  }

  std::uint64_t next_sequence() const {
    return drops_ ? std::max(cursor_, control_.oldest.load()) : cursor_;
  }

  /// False if the frame was withdrawn first, and its entry perhaps rewritten while it was read.
  bool hold(std::size_t hand, std::uint64_t sequence) {
    if (!drops_) {
      seat_.held[hand].store(sequence + 1, std::memory_order_release);  // The cursor guards it.
      return true;
    }
    seat_.held[hand].store(sequence + 1);
    if (control_.oldest.load() <= sequence) return true;
    release(hand);
    return false;
  }

  void count(std::uint64_t dropped) {
    if (dropped != 0) seat_.dropped.store(dropped_ += dropped);
  }

  Control& control_;
  Control::Seat& seat_;
  const bool drops_;
  const bool releases_awaited_;
  std::uint64_t cursor_;
  std::uint64_t dropped_ = 0;
};

}  // namespace cistern::detail
