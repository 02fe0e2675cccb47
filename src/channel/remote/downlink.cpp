#include "channel/remote/downlink.hpp"

#include <cstring>
#include <thread>

namespace cistern::detail::remote {
namespace {

constexpr std::size_t kLargeFrameBytes = 2 << 20;

template <class... Parts>
FormatError nonsense(const Sink& sink, int rank, const Parts&... parts) {
  return FormatError("receive: the sender of channel '", sink.name, "' on rank ", rank,
                     " has broken the protocol (", parts..., "); restart it");
}

}  // namespace

Downlink::Downlink(Wire& wire, StagingPools& staging, std::shared_ptr<Sink> sink, const Mail& begin)
    : wire_(wire),
      sink_(std::move(sink)),
      rank_(begin.rank),
      terms_(begin.message),
      flow_(wire.address(rank_, terms_.link), terms_.chunk_bytes, staging,
            sink_->stream ? StreamRef(*sink_->stream) : inline_stream()) {
  if (terms_.count == 0 || terms_.count > ChannelLimits::kQueueFrames ||
      terms_.chunk_bytes < kStagedChunkBytes || terms_.chunk_bytes > kHostChunkBytes) {
    throw nonsense(*sink_, rank_, "a queue of ", terms_.count, " frames, in chunks of ",
                   terms_.chunk_bytes, " bytes");
  }
  batch_ = sink_->tray->begin();
  wire.send(rank_, {.kind = Kind::Credit, .link = terms_.link});
}

void Downlink::handle(const Mail& mail) {
  if (ending_) return;
  if (mail.message.kind == Kind::End) {
    ending_ = {mail.message.verdict, mail.text()};
    return;
  }
  try {
    arriving_.push_back(unpack(mail));
  } catch (const FormatError&) {
    fail(std::current_exception());
  }
}

Parcel Downlink::unpack(const Mail& mail) const {
  Parcel parcel = {.dropped = mail.message.count};
  FrameHeader& header = parcel.header;
  if (mail.tail.size() >= sizeof header) std::memcpy(&header, mail.tail.data(), sizeof header);
  if (mail.tail.size() != sizeof header + header.notes_bytes()) {
    throw nonsense(*sink_, rank_, "a frame's description has ", mail.tail.size(), " bytes, not ",
                   sizeof header + header.notes_bytes());
  }
  if (header.size_bytes > terms_.max_frame_bytes) {
    throw nonsense(*sink_, rank_, "a frame of ", header.size_bytes, " bytes, in a slot of ",
                   terms_.max_frame_bytes);
  }
  parcel.notes.assign(mail.tail.begin() + sizeof header, mail.tail.end());
  return parcel;
}

bool Downlink::advance() {
  bool moved = give_credit();
  while (started_ < arriving_.size() && !(flow_.busy() && goes_alone(arriving_[started_]))) {
    start(arriving_[started_++]);
  }
  if (flow_.advance()) moved = true;
  if (flow_.failure()) fail(flow_.failure());
  for (std::size_t left = flow_.take_finished(); left > 0; --left) deliver();

  if (!ending_ || !arriving_.empty()) return moved;
  finish(ending_->verdict == Verdict::Ended ? ChannelStatus::Ended : ChannelStatus::SenderLost,
         ending_->error(sink_->name, rank_));
  wire_.send(rank_, {.kind = Kind::Done, .link = terms_.link});
  closed_ = true;
  return true;
}

bool Downlink::give_credit() {
  if (!wanted()) return false;
  // One that drops takes every frame, so as to have the newest.
  const std::uint64_t cleared =
      sink_->lag == LagPolicy::DropOldest ? arrived_ : batch_->taken.load();
  if (cleared == credited_) return false;
  wire_.send(rank_, {.kind = Kind::Credit, .link = terms_.link, .count = cleared - credited_});
  credited_ = cleared;
  return true;
}

/// Overlap gains a large frame in host memory less than the cache does: a receiver that keeps up
/// has given the last buffer back by then, and gets the same one again.
bool Downlink::goes_alone(const Parcel& parcel) const {
  return terms_.chunk_bytes == kHostChunkBytes && parcel.header.size_bytes >= kLargeFrameBytes;
}

void Downlink::start(Parcel& parcel) {
  const std::size_t size_bytes = parcel.header.size_bytes;
  try {
    if (wanted()) parcel.payload = sink_->pool.allocate<std::byte>(size_bytes);
  } catch (const std::exception&) {
    fail(std::current_exception());
  }
  wanted() ? flow_.push(parcel.payload.view()) : flow_.skip(size_bytes);
}

void Downlink::deliver() {
  const bool alone = goes_alone(arriving_.front());
  const std::size_t most = sink_->lag == LagPolicy::DropOldest ? terms_.count : SIZE_MAX;
  if (wanted()) sink_->tray->put(*batch_, std::move(arriving_.front()), most);
  arriving_.pop_front();
  --started_;
  ++arrived_;
  if (alone) std::this_thread::yield();  // The receiver's thread may have no other core.
}

void Downlink::fail(const std::exception_ptr& error) {
  if (!wanted()) return;
  finish(ChannelStatus::SenderLost, error);
  wire_.send(rank_, {.kind = Kind::Quit, .link = terms_.link});
}

void Downlink::finish(ChannelStatus status, const std::exception_ptr& error) {
  if (wanted()) sink_->tray->finish(*batch_, status, error);
  batch_ = nullptr;
}

}  // namespace cistern::detail::remote
