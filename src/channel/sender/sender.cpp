#include "cistern/channel/sender.hpp"

#include <algorithm>

#include "channel/layout_codec.hpp"
#include "channel/sender/sender_state.hpp"
#include "cistern/memory/copy.hpp"
#include "memory/access.hpp"
#include "os/threads.hpp"

namespace cistern {
namespace {

using detail::SenderState;

[[noreturn]] void throw_unusable(bool forked) {
  if (!forked) throw InvalidState("sender: it has been moved from; use the new owner");
  throw InvalidState("sender: it belongs to the parent of this forked process; open another");
}

void check_options(const SenderOptions& options) {
  if (options.max_frame_bytes == 0) throw InvalidArgument("sender: max_frame_bytes is 0");
  if (options.queue_frames == 0 || options.queue_frames > ChannelLimits::kQueueFrames) {
    throw InvalidArgument("sender: queue_frames is ", options.queue_frames, "; use 1 to ",
                          ChannelLimits::kQueueFrames);
  }
}

void check_own_slots(const std::vector<Buffer<std::byte>>& slots) {
  if (slots.size() < 2 || slots.size() > ChannelLimits::kSlots) {
    throw InvalidArgument("sender: it was offered ", slots.size(), " buffers; offer 2 to ",
                          ChannelLimits::kSlots);
  }
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].empty()) throw InvalidArgument("sender: buffer ", i, " is empty");
    if (!slots[i].location().shareable || slots[i].location() != slots[0].location()) {
      throw InvalidArgument("sender: buffer ", i, " is in ", slots[i].location(),
                            "; allocate them all at one location.with_sharing()");
    }
    for (std::size_t j = 0; j < i; ++j) {
      if (!detail::overlap(slots[i].view(), slots[j].view())) continue;
      throw InvalidArgument("sender: buffers ", j, " and ", i, " overlap");
    }
  }
}

}  // namespace

Sender::Sender(std::string_view name, const Location& location, const SenderOptions& options) {
  check_options(options);
  // Any receiver may turn out to be local, and what suits those can be sent to the others too.
  const Location slots =
      options.profile ? select_placement(Scope::Local, *options.profile, location.device).location
                      : location.with_sharing();
  state_ = std::make_unique<SenderState>(name, slots, std::vector<Buffer<std::byte>>(), options);
}

Sender::Sender(std::string_view name, std::vector<Buffer<std::byte>> slots,
               const SenderOptions& options) {
  check_options(options);
  check_own_slots(slots);
  SenderOptions fitted = options;
  fitted.queue_frames = std::min(options.queue_frames, slots.size());
  fitted.max_frame_bytes = std::ranges::min_element(slots, {}, &Buffer<std::byte>::size)->size();
  for (Buffer<std::byte>& slot : slots) slot = slot.slice(0, fitted.max_frame_bytes);
  const Location location = slots[0].location();
  state_ = std::make_unique<SenderState>(name, location, std::move(slots), fitted);
}

Sender::Sender(Sender&&) noexcept = default;

Sender& Sender::operator=(Sender&& other) noexcept {
  Sender previous(std::move(other));
  std::swap(state_, previous.state_);
  return *this;
}

Sender::~Sender() {
  // The threads, the name and the slots are the parent's.
  if (state_ && state_->outbox().origin().forked()) static_cast<void>(state_.release());
}

SenderState& Sender::state() const {
  if (!state_ || state_->outbox().origin().forked()) throw_unusable(state_ != nullptr);
  return *state_;
}

std::pair<detail::SlotFront*, ChannelStatus> Sender::lend(std::size_t size_bytes,
                                                          std::uint64_t element,
                                                          ChannelTimeout timeout) {
  SenderState& sender = state();
  detail::require_fit(size_bytes, sender.max_frame_bytes());
  const auto [slot, status] = sender.lend(timeout);
  if (slot != nullptr) slot->restart(size_bytes, element);
  return {slot, status};
}

ChannelResult<AnyLoan> Sender::loan(const FrameLayout& layout, ChannelTimeout timeout) {
  const auto [slot, status] = lend(layout.size_bytes(), detail::element_code<std::byte>(), timeout);
  if (slot == nullptr) return status;
  AnyLoan loan(slot);
  loan.describe(layout);
  return loan;
}

void Sender::publish_after(AnyLoan& loan, const StreamRef* stream) {
  SenderState& sender = state();
  detail::Slot& slot = loan.held();
  if (&slot.outbox != &sender.outbox()) {
    throw InvalidArgument("publish: the loan is another sender's");
  }
  sender.publish(slot, stream);
  loan.slot_ = nullptr;
}

ChannelStatus Sender::send(const AnyView& array, const SendOptions& options, StreamRef stream) {
  detail::StreamState::of(stream).refuse_while_recording("send");
  const Shape dense(array.shape().extents());
  auto& layout = os::thread_scratch<FrameLayout, Sender>();
  layout.clear();
  layout.add(options.array, array.type(), dense);
  ChannelResult<AnyLoan> slot = loan(layout, options.timeout);
  if (!slot) return slot.status();
  if (!options.metadata.empty()) slot->set_metadata(options.metadata);
  detail::copy_strided(array, slot->bytes(), dense, stream);
  if (options.capture_ns) slot->set_capture_ns(*options.capture_ns);
  publish(std::move(*slot), stream);
  return ChannelStatus::Ok;
}

ChannelStatus Sender::wait_for_receivers(std::size_t count, ChannelTimeout timeout) {
  if (count > ChannelLimits::kReceivers) {
    throw InvalidArgument("wait_for_receivers: a channel has at most ", ChannelLimits::kReceivers,
                          " receivers, not ", count);
  }
  return state().wait_for_receivers(count, timeout);
}

void Sender::reserve(std::size_t count) {
  if (count > ChannelLimits::kSlots) {
    throw InvalidArgument("reserve: a channel has at most ", ChannelLimits::kSlots, " slots, not ",
                          count);
  }
  state().reserve(count);
}

void Sender::flush() {
  state().outbox().flush();
  state().outbox().throw_kept_fault();
}

void Sender::end() {
  state().close(detail::Control::State::Ended);
  state().outbox().throw_kept_fault();
}

void Sender::cancel() { state().cancel(); }

Location Sender::location() const { return state().location(); }

std::size_t Sender::max_frame_bytes() const { return state().max_frame_bytes(); }

SenderStats Sender::stats() const { return state().stats(); }

}  // namespace cistern
