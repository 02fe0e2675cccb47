#include "channel/sender/sender_state.hpp"

namespace cistern::detail {

SenderState::SenderState(std::string_view name, const Location& location,
                         std::vector<Buffer<std::byte>> own, const SenderOptions& options)
    : location_(location),
      max_frame_bytes_(options.max_frame_bytes),
      own_slots_(!own.empty()),
      waiter_(options.wait),
      outbox_(std::make_shared<Outbox>(ChannelName(name), options.queue_frames)),
      publisher_(*outbox_, location, options.wait) {
  if (!own_slots_) own.emplace_back(location, max_frame_bytes_);
  for (Buffer<std::byte>& buffer : own) {
    export_memory(buffer.allocation());  // Better to fail now than when a receiver comes.
    outbox_->add_slot(std::move(buffer));
  }
  usher_.emplace(ChannelName(name), *outbox_, publisher_.timeline(),
                 Usher::Rules{own_slots_, options.allow_copy});
  try {
    outlet_ = open_outlet(name, location, options, [this](std::exception_ptr fault) {
      outbox_->keep_fault(std::move(fault));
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

ChannelStatus SenderState::lend(Slot*& slot, ChannelTimeout timeout) {
  const auto attempt = [&] {
    while (true) {
      const std::size_t slots = outbox_->slots();
      const Outbox::Lent lent = outbox_->lend(!own_slots_ && slots < ChannelLimits::kSlots);
      if (lent.needs_slot) {
        reserve(slots + 1);
        continue;
      }
      slot = lent.slot;
      if (slot == nullptr) os::relax();  // Lets other threads at the outbox's lock.
      return slot != nullptr;
    }
  };
  return waiter_.until(
      attempt, [this] { return &outbox_->bell(); }, timeout);
}

ChannelStatus SenderState::wait_for_receivers(std::size_t count, ChannelTimeout timeout) {
  const auto attempt = [&] {
    outbox_->throw_kept_fault();
    outbox_->require_open("wait_for_receivers");
    os::relax();
    return outbox_->stats().receivers >= count;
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
