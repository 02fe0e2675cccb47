#include "channel/remote/uplink.hpp"

namespace cistern::detail::remote {
namespace {

/// One frame crosses while the next is announced.
constexpr std::size_t kCrossingFrames = 2;

/// Small frames need more than that on their way to cover the time that a credit takes.
constexpr std::size_t kWindowBytes = 4 << 20;

void check_wish(const Source& source, const Message& wish) {
  if (wish.version != kProtocolVersion) {
    throw FormatError("it speaks protocol version ", kProtocolVersion,
                      ", and the receiver version ", wish.version,
                      "; run the same release of Cistern on every rank");
  }
  if (const std::optional<Profile> profile = source.options.profile) {
    select_placement(Scope::Remote, *profile, source.location.device);
  }
  if (!source.options.allow_copy || (wish.wishes & Message::kNoCopy) != 0) {
    throw Unavailable("frames reach another host as copies, which the ",
                      source.options.allow_copy ? "receiver" : "sender",
                      " forbids; set allow_copy, or receive on the sender's host");
  }
}

std::size_t chunk_bytes_of(const Source& source, const Message& wish) {
  return chunk_bytes_for(is_staged(source.location) || (wish.wishes & Message::kStaged) != 0);
}

}  // namespace

Uplink::Uplink(Wire& wire, StagingPools& staging, const Source& source,
               const Subscriber& subscriber, std::uint64_t number)
    : wire_(wire),
      source_(source),
      rank_(subscriber.rank),
      end_(subscriber.wish.end),
      number_(number),
      options_{.lag = (subscriber.wish.wishes & Message::kDropOldest) != 0 ? LagPolicy::DropOldest
                                                                           : LagPolicy::HoldSender,
               .max_held = kCrossingFrames},
      stream_(staging_stream(source.location)),
      flow_(wire.address(rank_, number), chunk_bytes_of(source, subscriber.wish), staging,
            stream_ ? StreamRef(*stream_) : inline_stream()) {
  check_wish(source, subscriber.wish);
  receiver_ = join();
  wire.send(rank_, {.kind = Kind::Begin,
                    .end = end_,
                    .link = number,
                    .count = source.options.queue_frames,
                    .max_frame_bytes = source.options.max_frame_bytes,
                    .chunk_bytes = chunk_bytes_of(source, subscriber.wish)});
}

Receiver Uplink::join() const { return {source_.name, source_.location.device, options_}; }

void Uplink::handle(const Message& message) {
  if (message.kind == Kind::Quit) return stop({Verdict::SenderLost});
  if (message.kind == Kind::Done) {
    if (!receiver_ && !ending_) closed_ = true;
    return;
  }
  acknowledged_ = true;
  if (message.count > owed_.size()) {
    return stop({Verdict::FormatError, "it was given credit for frames that it never sent"});
  }
  for (std::uint64_t i = 0; i < message.count; ++i) {
    owed_bytes_ -= owed_.front();
    owed_.pop_front();
  }
}

void Uplink::stop(Ending ending) {
  if (!receiver_) return;
  ending_ = std::move(ending);
  receiver_.reset();
}

bool Uplink::advance() {
  bool moved = false;
  while (may_send() && send_next()) moved = true;
  if (flow_.advance()) moved = true;
  for (std::size_t left = flow_.take_finished(); left > 0; --left) crossing_.pop_front();
  if (flow_.failure() && receiver_) {
    source_.fail(flow_.failure());
    stop(Ending::of(flow_.failure()));
  }
  if (!ending_ || flow_.busy()) return moved;
  wire_.send(rank_, {.kind = Kind::End, .link = number_}, *ending_);
  ending_.reset();
  closed_ = !acknowledged_;  // Else the subscriber's rank is sure to answer.
  return true;
}

bool Uplink::may_send() const {
  if (!receiver_ || !acknowledged_ || crossing_.size() >= options_.max_held) return false;
  return draining_ || (owed_.size() < source_.options.queue_frames &&
                       (owed_.size() < kCrossingFrames || owed_bytes_ < kWindowBytes));
}

ChannelResult<Frame> Uplink::next_frame() {
  try {
    return stream_ ? receiver_->try_receive(*stream_) : receiver_->try_receive();
  } catch (const InvalidState&) {
    // A sender of its own buffers may have too few to spare two.
    if (options_.max_held == 1 || !source_.admits) throw;
    options_.max_held = 1;
    receiver_ = join();
    return next_frame();
  }
}

bool Uplink::send_next() {
  ChannelResult<Frame> frame = ChannelStatus::Timeout;
  try {
    frame = next_frame();
  } catch (const std::exception&) {
    stop(Ending::of(std::current_exception()));
    return false;
  }
  if (!frame) {
    if (frame.status() != ChannelStatus::Timeout || (cutting_ && crossing_.empty())) {
      stop({frame.status() == ChannelStatus::Ended ? Verdict::Ended : Verdict::SenderLost});
    }
    return false;
  }
  const std::uint64_t dropped = receiver_->stats().dropped;
  const Envelope envelope = envelope_of(*frame);
  wire_.send(
      rank_,
      {.kind = Kind::Frame, .link = number_, .count = dropped - std::exchange(dropped_, dropped)},
      std::as_bytes(std::span(&envelope.header, 1)), envelope.notes);
  owed_bytes_ += owed_.emplace_back(frame->bytes().size());
  flow_.push(crossing_.emplace_back(std::move(*frame)).bytes());
  return true;
}

}  // namespace cistern::detail::remote
