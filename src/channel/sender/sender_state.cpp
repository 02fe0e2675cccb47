#include "channel/sender/sender_state.hpp"

namespace cistern::detail {
namespace {

/// Plain host memory costs nothing until it is touched, and spare slots let a sender in a hurry
/// look at its receivers less often.
std::size_t first_slots(const Location& location, std::size_t queue_frames) {
  return location == Location::host().with_sharing() ? std::min<std::size_t>(queue_frames, 8) : 1;
}

/// The name has gone to another host's sender, or MPI has ended.
bool is_lasting(const std::exception_ptr& fault) {
  try {
    std::rethrow_exception(fault);
  } catch (const InvalidState&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

SenderState::SenderState(std::string_view name, const Location& location,
                         std::vector<Buffer<std::byte>> own, const SenderOptions& options)
    : location_(location),
      max_frame_bytes_(options.max_frame_bytes),
      own_slots_(!own.empty()),
      waiter_(options.wait),
      outbox_(new Outbox(ChannelName(name), options.queue_frames)),
      publisher_(*outbox_, location, options.wait) {
  while (!own_slots_ && own.size() < first_slots(location, options.queue_frames)) {
    own.emplace_back(location, max_frame_bytes_);
  }
  for (Buffer<std::byte>& buffer : own) {
    export_memory(buffer.allocation());  // Better to fail now than when a receiver comes.
    outbox_->add_slot(std::move(buffer));
  }
  usher_.emplace(ChannelName(name), *outbox_, publisher_.timeline(),
                 Usher::Rules{own_slots_, options.allow_copy});
  roster_ = usher_->roster();
  admit_arrivals();
  try {
    outlet_ = open_outlet(name, location, options, [this](const std::exception_ptr& fault) {
      outbox_->keep_fault(fault, is_lasting(fault));
    });
  } catch (...) {
    close(Control::State::Abandoned);
    throw;
  }
}

SenderState::~SenderState() {
  close(std::uncaught_exceptions() > exceptions_ ? Control::State::Abandoned
                                                 : Control::State::Ended);
}

std::pair<Slot*, ChannelStatus> SenderState::await_slot(ChannelTimeout timeout) {
  Slot* slot = nullptr;
  const auto attempt = [&] {
    while (true) {
      const std::size_t slots = outbox_->slots();
      const Outbox::Lent lent = outbox_->lend(!own_slots_ && slots < ChannelLimits::kSlots);
      if (lent.needs_slot) {
        reserve(slots + 1);
        continue;
      }
      slot = lent.slot;
      return slot != nullptr;
    }
  };
  const ChannelStatus status = waiter_.until(
      attempt, [this] { return &outbox_->bell(); }, timeout);
  return {slot, status};
}

ChannelStatus SenderState::wait_for_receivers(std::size_t count, ChannelTimeout timeout) {
  const auto attempt = [&] {
    outbox_->throw_kept_fault();
    outbox_->require_open("wait_for_receivers");
    // The round of `stats` sees to it that the last to come has been sent its welcome.
    return outbox_->stats().receivers >= count && stats().receivers >= count;
  };
  return waiter_.until(
      attempt, [this] { return &outbox_->bell(); }, timeout);
}

void SenderState::reserve(std::size_t count) {
  const std::lock_guard lock(mutex_);
  if (own_slots_ || !usher_) return;
  while (outbox_->slots() < count) outbox_->add_slot({location_, max_frame_bytes_});
  usher_->make_round();
}

[[gnu::noinline]] void SenderState::admit_arrivals() {
  const std::lock_guard lock(mutex_);
  const std::uint32_t arrivals = roster_->arrivals;
  if (usher_) usher_->make_round();
  arrivals_ = arrivals;
}

void SenderState::cancel() {
  waiter_.cancel();
  outbox_->bell().ring();
}

SenderStats SenderState::stats() {
  const std::lock_guard lock(mutex_);
  if (usher_) usher_->make_round();
  return outbox_->stats();
}

void SenderState::close(Control::State state) noexcept {
  const std::lock_guard once(closing_);
  if (!usher_) return;
  if (outlet_) outlet_->admit_no_more();
  outbox_->flush();
  usher_->finish_deliveries();
  outbox_->close(state);
  outlet_.reset();
  const std::lock_guard lock(mutex_);
  usher_.reset();
}

}  // namespace cistern::detail
