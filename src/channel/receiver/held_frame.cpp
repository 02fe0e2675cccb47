#include "channel/receiver/held_frame.hpp"

#include <algorithm>

#include "channel/after_all.hpp"
#include "channel/metadata_codec.hpp"

namespace cistern::detail {

const HeldFrame& HeldFrame::of(const Frame& frame) {
  const Block* block = Block::of(frame.holder_.allocation());
  if (block == nullptr) throw InvalidState("frame: it has been released or moved from");
  return static_cast<const HeldFrame&>(*block);
}

void HeldFrame::read(const FrameHeader& header, std::span<const std::byte> layout,
                     std::span<const std::byte> metadata, std::size_t room_bytes) {
  if (header.size_bytes > room_bytes) {
    throw FormatError("a frame of ", header.size_bytes, " bytes is in a slot of ", room_bytes);
  }
  if (header.layout_bytes > layout.size() || header.metadata_bytes > metadata.size()) {
    throw FormatError("a frame's description reaches past its room");
  }
  header_ = header;
  notes_.clear();
  if (header.notes_bytes() != 0) {
    notes_.insert(notes_.end(), layout.begin(), layout.begin() + header.layout_bytes);
    notes_.insert(notes_.end(), metadata.begin(), metadata.begin() + header.metadata_bytes);
    split_metadata(this->metadata());
  }

  if (header.element == 0) {
    decoder_.decode(notes().first(header.layout_bytes));
    if (decoder_.layout().size_bytes() <= header.size_bytes) return;
    throw FormatError("a frame's arrays reach past its ", header.size_bytes, " bytes");
  }
  if (header.element != checked_element_)
    checked_element_ = element_code(element_of(header.element));
  if (header.size_bytes % element_bytes(header.element) != 0) {
    throw FormatError("a frame's ", header.size_bytes, " bytes are not whole elements");
  }
}

Frame HeldFrame::lend(std::shared_ptr<Hands> hands, std::shared_ptr<Link> link,
                      const Link::MappedSlot& slot) {
  link_ = std::move(link);
  return lend(std::move(hands), slot.memory, slot.offset_bytes);
}

Frame HeldFrame::lend(std::shared_ptr<Hands> hands, const Buffer<std::byte>& copy) {
  copy_ = copy.allocation();
  return lend(std::move(hands), copy_, copy.view().offset_bytes());
}

Frame HeldFrame::lend(std::shared_ptr<Hands> hands, const Allocation& memory,
                      std::size_t offset_bytes) {
  hands_ = std::move(hands);
  offset_bytes_ = offset_bytes;
  stand_for(*Block::of(memory));
  state_.store(State::Held, std::memory_order_relaxed);
  Allocation holder = first_holder(Lifetime::External);
  note_write();
  return Frame({std::move(holder), offset_bytes + header_.size_bytes});
}

void HeldFrame::dispose() noexcept {
  if (hands_->origin().forked()) return;  // The parent still reads it.
  if (uses().empty()) return let_go();
  state_.store(State::Releasing);
  after_all(uses(), [this] { let_go(); });
}

void HeldFrame::let_go() noexcept {
  if (link_) link_->queue().release(index_);
  // A driver's memory goes first, since the program may end as soon as the hand is free.
  link_ = nullptr;
  copy_ = {};
  const std::shared_ptr<Hands> hands = std::move(hands_);
  state_.store(State::Free);
  hands->note_free();
}

Hands::Hands(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) hands_.push_back(std::make_unique<HeldFrame>(i));
}

HeldFrame* Hands::find(HeldFrame::State state) const {
  const auto found = std::ranges::find(hands_, state, &HeldFrame::state);
  return found != hands_.end() ? found->get() : nullptr;
}

HeldFrame* Hands::free_hand() {
  if (HeldFrame* hand = find(HeldFrame::State::Free)) return hand;
  awaited_ = true;
  return find(HeldFrame::State::Free);
}

bool Hands::any_releasing() {
  awaited_ = true;
  return find(HeldFrame::State::Releasing) != nullptr;
}

bool Hands::all_held() const {
  return std::ranges::count(hands_, HeldFrame::State::Held, &HeldFrame::state) ==
         std::ssize(hands_);
}

void Hands::note_free() noexcept {
  if (awaited_.load() && awaited_.exchange(false)) alarm_.ring();
}

}  // namespace cistern::detail
