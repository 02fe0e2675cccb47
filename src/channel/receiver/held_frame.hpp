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
  enum class State : std::uint8_t { Free, Held, Releasing };

  explicit HeldFrame(std::size_t index) : index_(index) {}
  ~HeldFrame() override = default;

  /// Throws `InvalidState` for a frame that was released.
  static const HeldFrame& of(const Frame& frame);

  std::size_t index() const { return index_; }
  State state() const { return state_.load(); }

  /// Copies the notes out of a peer's reach and checks all against the `room_bytes` that the frame
  /// has. Throws `FormatError` or `InvalidArgument`.
  void read(const FrameHeader& header, std::span<const std::byte> layout,
            std::span<const std::byte> metadata, std::size_t room_bytes);

  // Each gives the frame that was read: in the sender's slot, or in memory of its own.
  Frame lend(std::shared_ptr<Hands> hands, std::shared_ptr<Link> link,
             const Link::MappedSlot& slot);
  Frame lend(std::shared_ptr<Hands> hands, const Buffer<std::byte>& copy);

  const FrameHeader& header() const { return header_; }
  std::size_t offset_bytes() const { return offset_bytes_; }
  std::span<const std::byte> notes() const { return notes_; }
  std::span<const std::byte> metadata() const { return notes().subspan(header_.layout_bytes); }

  /// Null for a plain list.
  const FrameLayout* layout() const { return header_.element == 0 ? &decoder_.layout() : nullptr; }

 private:
  Frame lend(std::shared_ptr<Hands> hands, const Allocation& memory, std::size_t offset_bytes);
  void dispose() noexcept override;
  void let_go() noexcept;

  const std::size_t index_;
  std::atomic<State> state_ = State::Free;
  FrameHeader header_;
  std::size_t offset_bytes_ = 0;
  std::uint64_t checked_element_ = 0;
  std::vector<std::byte> notes_;
  LayoutDecoder decoder_;

  // While it is not free.
  std::shared_ptr<Hands> hands_;
  std::shared_ptr<Link> link_;
  Allocation copy_;
};

/// What a receiver shares with its frames, which may outlive it.
class Hands {
 public:
  explicit Hands(std::size_t count);

  const os::Origin& origin() const { return origin_; }
  Alarm& alarm() { return alarm_; }
  std::size_t size() const { return hands_.size(); }

  /// If it gives null, the alarm rings when a hand becomes free.
  HeldFrame* free_hand();

  /// Likewise if it gives true.
  bool any_releasing();

  bool all_held() const;
  void note_free() noexcept;

 private:
  HeldFrame* find(HeldFrame::State state) const;

  const os::Origin origin_;
  Alarm alarm_;
  std::vector<std::unique_ptr<HeldFrame>> hands_;
  std::atomic<bool> awaited_ = false;
};

}  // namespace cistern::detail
