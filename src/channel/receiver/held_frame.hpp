#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "channel/layout_codec.hpp"
#include "channel/receiver/alarm.hpp"
#include "channel/receiver/link.hpp"
#include "cistern/channel/frame.hpp"
#include "memory/block.hpp"
#include "os/threads.hpp"

namespace cistern::detail {

class Hands;

/// One of a receiver's `max_held` hands, and the frame in it. It is the block behind that frame's
/// views, so it learns of their holders and streams.
class HeldFrame final : public Block {
 public:
  explicit HeldFrame(std::size_t index) : index_(index) {}
  ~HeldFrame() override = default;

  /// Throws `InvalidState` for a frame that was released.
  static const HeldFrame& of(const Frame& frame);

  std::size_t index() const { return index_; }
  bool free() const { return state_.load() == 0; }
  bool releasing() const { return (state_.load() & kReleasing) != 0; }

  /// For the receiver. Unless it is free, which gives false, has its release ring the alarm and let
  /// go of the link.
  bool watch();

  /// For the receiver. Lets go of the link and the hands: now, or at its release.
  void forget();

  /// Copies the notes out of a peer's reach and checks all against the `room_bytes` that the frame
  /// has. Throws `FormatError` or `InvalidArgument`.
  void read(const FrameHeader& header, std::span<const std::byte> layout,
            std::span<const std::byte> metadata, std::size_t room_bytes) {
    // A list like the last needs no second look.
    if (header.element != header_.element || header.size_bytes != header_.size_bytes ||
        header.element == 0 || header.notes_bytes() != 0 || header.size_bytes > room_bytes) {
      read_anew(header, layout, metadata, room_bytes);
    }
    header_ = header;
  }

  // Each puts the frame that was read in `result`: in the sender's slot, or in memory of its own.
  void lend(const std::shared_ptr<Hands>& hands, const std::shared_ptr<Link>& link,
            const Link::MappedSlot& slot, std::optional<Frame>& result);
  void lend(const std::shared_ptr<Hands>& hands, const Buffer<std::byte>& copy,
            std::optional<Frame>& result);

  const FrameHeader& header() const { return header_; }
  std::span<const std::byte> notes() const { return {notes_.data(), header_.notes_bytes()}; }
  std::span<const std::byte> metadata() const { return notes().subspan(header_.layout_bytes); }

  /// Null for a plain list.
  const FrameLayout* layout() const { return header_.element == 0 ? &decoder_.layout() : nullptr; }

 private:
  // The bits of its state, which has none while it is free.
  static constexpr std::uint8_t kHeld = 1;
  static constexpr std::uint8_t kReleasing = 2;
  static constexpr std::uint8_t kWatched = 4;

  void read_anew(const FrameHeader& header, std::span<const std::byte> layout,
                 std::span<const std::byte> metadata, std::size_t room_bytes);
  void lend(const Allocation& memory, std::size_t offset_bytes, std::optional<Frame>& result);
  void dispose() noexcept override;
  void let_go() noexcept;

  const std::size_t index_;
  const os::Origin origin_;
  std::atomic<std::uint8_t> state_ = 0;
  FrameHeader header_;  // The last that has passed its checks.
  std::vector<std::byte> notes_;
  LayoutDecoder decoder_;

  // These stay from one frame to the next, which spares each frame four locked instructions.
  std::shared_ptr<Hands> hands_;
  std::shared_ptr<Link> link_;

  Allocation copy_;
};

/// What a receiver shares with its frames, which may outlive it.
class Hands {
 public:
  explicit Hands(std::size_t count);

  Alarm& alarm() { return alarm_; }
  std::size_t size() const { return hands_.size(); }

  /// If it gives null, the alarm rings when a hand becomes free.
  HeldFrame* free_hand();

  /// Likewise if it gives true.
  bool any_releasing() const;

  bool all_held() const;

  /// See `HeldFrame::forget`.
  void forget();

 private:
  Alarm alarm_;
  std::vector<std::unique_ptr<HeldFrame>> hands_;
};

}  // namespace cistern::detail
