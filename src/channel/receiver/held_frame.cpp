#include "channel/receiver/held_frame.hpp"

#include <algorithm>

#include "channel/after_all.hpp"
#include "channel/metadata_codec.hpp"

namespace cistern::detail {

const HeldFrame& HeldFrame::of(const Frame& frame) {
  const Block* block = Block::of(frame.holder_.allocation());
  if (block == nullptr) Frame::throw_released();
  return static_cast<const HeldFrame&>(*block);
}

[[gnu::noinline]] void HeldFrame::read_anew(const FrameHeader& header,
                                            std::span<const std::byte> layout,
                                            std::span<const std::byte> metadata,
                                            std::size_t room_bytes) {
  if (header.size_bytes > room_bytes) {
    throw FormatError("a frame of ", header.size_bytes, " bytes is in a slot of ", room_bytes);
  }
  if (header.layout_bytes > layout.size() || header.metadata_bytes > metadata.size()) {
    throw FormatError("a frame's description reaches past its room");
  }
  notes_.assign(layout.begin(), layout.begin() + header.layout_bytes);
  notes_.insert(notes_.end(), metadata.begin(), metadata.begin() + header.metadata_bytes);
  split_metadata(std::span(notes_).subspan(header.layout_bytes));

  if (header.element == 0) {
    decoder_.decode(std::span(notes_).first(header.layout_bytes));
    if (decoder_.layout().size_bytes() <= header.size_bytes) return;
    throw FormatError("a frame's arrays reach past its ", header.size_bytes, " bytes");
  }
  if (header.element != header_.element) element_of(header.element);
  if (header.size_bytes % element_bytes(header.element) != 0) {
    throw FormatError("a frame's ", header.size_bytes, " bytes are not whole elements");
  }
}

void HeldFrame::lend(const std::shared_ptr<Hands>& hands, const std::shared_ptr<Link>& link,
                     const Link::MappedSlot& slot, std::optional<Frame>& result) {
  if (link_ != link) {
    hands_ = hands;
    link_ = link;
  }
  state_.store(kHeld, std::memory_order_relaxed);
  lend(slot.memory, slot.offset_bytes, result);
}

void HeldFrame::lend(const std::shared_ptr<Hands>& hands, const Buffer<std::byte>& copy,
                     std::optional<Frame>& result) {
  hands_ = hands;
  link_ = nullptr;
  copy_ = copy.allocation();
  state_.store(kHeld | kWatched, std::memory_order_relaxed);
  lend(copy_, copy.view().offset_bytes(), result);
}

inline void HeldFrame::lend(const Allocation& memory, std::size_t offset_bytes,
                            std::optional<Frame>& result) {
  stand_for(*Block::of(memory));
  Frame& frame = result.emplace(Frame::Key(), first_holder(Lifetime::External),
                                offset_bytes + header_.size_bytes);
  if (offset_bytes != 0) frame.holder_ = frame.holder_.slice(offset_bytes, header_.size_bytes);
}

void HeldFrame::dispose() noexcept {
  if (origin_.forked()) return;  // The parent still reads it.
  if (!uses().empty()) {
    state_ |= kReleasing;
    return after_all(uses(), [this] {
      if (link_) link_->queue().release(index_);
      let_go();
    });
  }
  if (link_) link_->queue().release(index_);
  // Once it is free, the receiver may end it.
  if (std::uint8_t plain = kHeld; !state_.compare_exchange_strong(plain, 0)) let_go();
}

[[gnu::noinline]] void HeldFrame::let_go() noexcept {
  // A driver's memory goes first, since the program may end as soon as the hand is free.
  link_ = nullptr;
  copy_ = {};
  const std::shared_ptr<Hands> hands = std::move(hands_);
  state_.store(0);
  hands->alarm().ring();
}

bool HeldFrame::watch() {
  std::uint8_t state = state_.load();
  while (state != 0 && !state_.compare_exchange_weak(state, state | kWatched)) continue;
  return state != 0;
}

void HeldFrame::forget() {
  if (watch()) return;
  link_ = nullptr;
  hands_ = nullptr;
}

Hands::Hands(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) hands_.push_back(std::make_unique<HeldFrame>(i));
}

HeldFrame* Hands::free_hand() {
  for (const auto& hand : hands_) {
    if (hand->free()) return hand.get();
  }
  const auto freed = std::ranges::find_if_not(hands_, &HeldFrame::watch);
  return freed != hands_.end() ? freed->get() : nullptr;
}

bool Hands::any_releasing() const { return std::ranges::any_of(hands_, &HeldFrame::releasing); }

bool Hands::all_held() const {
  return std::ranges::none_of(hands_,
                              [](const auto& hand) { return hand->releasing() || hand->free(); });
}

void Hands::forget() { std::ranges::for_each(hands_, &HeldFrame::forget); }

}  // namespace cistern::detail
