#include "channel/remote/downlink.hpp"

#include <cstring>

namespace cistern::detail::remote {
namespace {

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
    expect(mail);
  } catch (const std::exception&) {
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

void Downlink::expect(const Mail& mail) {
  Parcel& parcel = arriving_.emplace_back(unpack(mail));
  const std::size_t size_bytes = parcel.header.size_bytes;
  if (!wanted()) return flow_.skip(size_bytes);
  try {
    parcel.payload = sink_->pool.allocate<std::byte>(size_bytes);
  } catch (...) {
    flow_.skip(size_bytes);
    throw;
  }
  flow_.push(parcel.payload.view());
}

bool Downlink::advance() {
  bool moved = flow_.advance();
  if (flow_.failure()) fail(flow_.failure());
  deliver();

  // One that drops takes every frame, so as to have the newest.
  const bool holds = wanted() && sink_->lag == LagPolicy::HoldSender;
  const std::uint64_t cleared = holds ? batch_->taken.load() : arrived_;
  if (wanted() && cleared > credited_) {
    wire_.send(rank_, {.kind = Kind::Credit, .link = terms_.link, .count = cleared - credited_});
    credited_ = cleared;
    moved = true;
  }

  if (!ending_ || flow_.busy()) return moved;
  finish(ending_->verdict == Verdict::Ended ? ChannelStatus::Ended : ChannelStatus::SenderLost,
         ending_->error(sink_->name, rank_));
  wire_.send(rank_, {.kind = Kind::Done, .link = terms_.link});
  closed_ = true;
  return true;
}

void Downlink::deliver() {
  const std::size_t most = sink_->lag == LagPolicy::DropOldest ? terms_.count : SIZE_MAX;
  for (std::size_t left = flow_.take_finished(); left > 0; --left) {
    if (wanted()) sink_->tray->put(*batch_, std::move(arriving_.front()), most);
    arriving_.pop_front();
    ++arrived_;
  }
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
