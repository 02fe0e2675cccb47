#include "cistern/channel/receiver.hpp"

#include "channel/receiver/receiver_state.hpp"

namespace cistern {

Receiver::Receiver(std::string_view name, const Pool& pool, const ReceiverOptions& options) {
  if (options.max_held == 0 || options.max_held > ChannelLimits::kHeldFrames) {
    throw InvalidArgument("receiver: max_held is ", options.max_held, "; use 1 to ",
                          ChannelLimits::kHeldFrames);
  }
  state_ = std::make_unique<detail::ReceiverState>(name, pool.share(), options);
}

Receiver::Receiver(std::string_view name, const Location& location, const ReceiverOptions& options)
    : Receiver(name, Pool(location), options) {}

Receiver::Receiver(Receiver&&) noexcept = default;

Receiver& Receiver::operator=(Receiver&& other) noexcept {
  Receiver previous(std::move(other));
  std::swap(state_, previous.state_);
  return *this;
}

Receiver::~Receiver() {
  // The threads and the seat are the parent's.
  if (state_ && state_->origin().forked()) static_cast<void>(state_.release());
}

detail::ReceiverState& Receiver::state() const {
  if (!state_) throw InvalidState("receiver: it has been moved from; use the new owner");
  if (state_->origin().forked()) {
    throw InvalidState("receiver: it belongs to the parent of this forked process; open another");
  }
  return *state_;
}

ChannelResult<Frame> Receiver::receive(ChannelTimeout timeout, StreamRef stream) {
  detail::StreamState::of(stream).refuse_while_recording("receive");
  return state().receive(timeout, &stream);
}

ChannelResult<Frame> Receiver::receive(ChannelTimeout timeout) {
  return state().receive(timeout, nullptr);
}

const NativeHandle& Receiver::poll_handle() { return state().poll_handle(); }

void Receiver::cancel() { state().cancel(); }

std::optional<ChannelRoute> Receiver::route() const { return state().route(); }

ReceiverStats Receiver::stats() const { return state().stats(); }

}  // namespace cistern
