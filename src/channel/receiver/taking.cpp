#include "channel/receiver/receiver_state.hpp"
#include "cistern/memory/copy.hpp"

// The half of `ReceiverState` that brings frames in.

namespace cistern::detail {
namespace {

[[noreturn, gnu::noinline]] void throw_nonsense(const ChannelName& name, const Error& cause) {
  throw FormatError("receive: the sender of ", name.label(), " has broken the protocol (",
                    cause.what(), "); restart it");
}

[[noreturn, gnu::noinline]] void throw_unreachable(const ChannelName& name, const Error& cause) {
  throw Unavailable("receive: the frames of ", name.label(), " cannot be had here: ", cause.what());
}

}  // namespace

[[gnu::flatten]] bool ReceiverState::take(Result& result, const StreamRef* stream) {
  HeldFrame* hand = hands_->free_hand();
  if (hand == nullptr) return false;
  const bool local = link_ || (!remote_sender_ && intake_.has_news() && adopt_link());
  const bool told = (local && take_local(*hand, result, stream)) ||
                    (inlet_ && inlet_->ready() && take_remote(*hand, result));
  if (!result) return told;
  received_.add(1);
  if (stream != nullptr) hand->uses().add(StreamState::of(*stream));
  return true;
}

bool ReceiverState::adopt_link() {
  link_ = intake_.front();
  if (!link_) return false;
  hands_->alarm().move_to(link_->bell());
  const auto greeting = link_->greeting();
  if (greeting.refusal == Refusal::None) return true;
  drop_link();
  throw InvalidState("receive: the sender of ", membership_->name().label(),
                     " has room for a receiver ", "that holds ", greeting.most_held,
                     " frames, and max_held is ", hands_->size(),
                     greeting.refusal == Refusal::TooFewOwnSlots
                         ? "; lower it, or offer the sender more buffers"
                         : "; lower it, or that of other receivers, or queue_frames");
}

void ReceiverState::drop_link() {
  hands_->alarm().move_to(roster_bell());
  hands_->forget();
  link_ = nullptr;
  dropped_.add(intake_.pop());
}

bool ReceiverState::take_local(HeldFrame& hand, Result& result, const StreamRef* stream) {
  try {
    FrameHeader header;
    while (!link_->queue().claim(hand.index(), header)) {
      const ChannelStatus status = link_->sender_status();
      if (status == ChannelStatus::Ok) return false;
      if (link_->queue().has_frame()) continue;
      drop_link();
      result = status;
      return true;
    }
    try {
      return take_claimed(hand, header, result, stream);
    } catch (...) {
      link_->queue().release(hand.index());
      throw;
    }
    // After any other error, such as a full pool, the frame is still the next.
  } catch (const FormatError& error) {
    drop_link();
    throw_nonsense(membership_->name(), error);
  } catch (const InvalidArgument& error) {
    drop_link();
    throw_nonsense(membership_->name(), error);
  } catch (const Unavailable& error) {
    drop_link();
    throw_unreachable(membership_->name(), error);
  }
}

bool ReceiverState::take_claimed(HeldFrame& hand, const FrameHeader& header, Result& result,
                                 const StreamRef* stream) {
  QueueReader& queue = link_->queue();
  const Link::MappedSlot* slot = link_->slot(header.slot);
  if (slot == nullptr) slot = map_slot(header.slot);
  if (slot == nullptr) {
    queue.release(hand.index());
    return false;
  }
  // The caller's first read then overlaps with the rest of this call. No address makes it fault.
  if (const auto* data = static_cast<const std::byte*>(slot->memory.data())) {
    __builtin_prefetch(data + slot->offset_bytes);
  }
  const Control::Notes& notes = link_->control().notes[header.slot];
  hand.read(header, notes.layout, notes.metadata, slot->size_bytes);

  if (link_copies_) {
    take_copy(hand, *slot, result);
    return true;
  }
  if (header.timeline_value != 0 && stream != nullptr && !wanted_.on_host() &&
      stream->device() == wanted_.device) {
    link_->acquire(header.timeline_value, *stream);
  }
  dropped_.add(queue.advance(header.sequence));
  hand.lend(hands_, link_, *slot, result);
  return true;
}

const Link::MappedSlot* ReceiverState::map_slot(std::size_t index) {
  const bool more_may_come = link_->sender_status() == ChannelStatus::Ok;
  const Link::MappedSlot* slot = link_->map(index, wanted_);
  if (slot == nullptr) {
    if (more_may_come) return nullptr;
    throw Unavailable("the sender has gone without handing over slot ", index);
  }
  slots_mapped_.add(1);
  const Location location = slot->memory.location();
  link_copies_ = !location.reachable_from(wanted_.device);
  if (link_copies_ && !(allows_copy_ && link_->greeting().allows_copy != 0)) {
    throw Unavailable("they are in ", location, ", which ", wanted_.device,
                      " cannot read in place, ", "and the ", allows_copy_ ? "sender" : "receiver",
                      " forbids a copy; set allow_copy, or receive on ", location.device);
  }
  note_route({Scope::Local, link_copies_, link_copies_ ? wanted_ : location});
  return slot;
}

void ReceiverState::take_copy(HeldFrame& hand, const Link::MappedSlot& slot, Result& result) {
  const std::size_t size_bytes = hand.header().size_bytes;
  const Buffer<std::byte> source(slot.memory, slot.offset_bytes + size_bytes);
  const Device device = source.location().on_host() ? wanted_.device : source.location().device;
  if (!copier_ || copier_->device() != device) copier_.emplace(device);
  Buffer<std::byte> target = pool_.allocate<std::byte>(std::max<std::size_t>(size_bytes, 1));
  copy(source.view().slice(slot.offset_bytes, size_bytes), target.view().slice(0, size_bytes),
       *copier_);
  copier_->wait();
  bytes_copied_.add(size_bytes);
  dropped_.add(link_->queue().advance(hand.header().sequence));
  link_->queue().release(hand.index());
  hand.lend(hands_, target, result);
}

bool ReceiverState::take_remote(HeldFrame& hand, Result& result) {
  const bool had_sender = std::exchange(remote_sender_, false);
  ChannelResult<Parcel> parcel = inlet_->take();
  if (parcel.status() == ChannelStatus::Timeout) {
    remote_sender_ = had_sender;
    return false;
  }
  if (!parcel) {
    result = parcel.status();
    return true;
  }
  remote_sender_ = true;
  dropped_.add(parcel->dropped);
  bytes_copied_.add(parcel->payload.size());
  try {
    const std::span<const std::byte> notes = parcel->notes;
    hand.read(parcel->header, notes,
              notes.subspan(std::min<std::size_t>(parcel->header.layout_bytes, notes.size())),
              parcel->payload.size());
  } catch (const Error& error) {
    throw_nonsense(membership_->name(), error);
  }
  if (!parcel->payload.allocation()) parcel->payload = Buffer<std::byte>(wanted_, 0);
  note_route({Scope::Remote, true, wanted_});
  hand.lend(hands_, parcel->payload, result);
  return true;
}

}  // namespace cistern::detail
