#include "channel/remote/wire.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "cistern/channel/options.hpp"

namespace cistern::detail::remote {
namespace {

constexpr std::size_t kReasonBytes = 4096;

static_assert(sizeof(Message) + sizeof(FrameHeader) + ChannelLimits::kLayoutBytes +
                  ChannelLimits::kMetadataBytes <=
              Mailbox::kMaxBytes);

template <class Type>
bool is_a(const std::exception& error) {
  return dynamic_cast<const Type*>(&error) != nullptr;
}

Verdict verdict_on(const std::exception& error) {
  if (is_a<InvalidArgument>(error)) return Verdict::InvalidArgument;
  if (is_a<InvalidState>(error)) return Verdict::InvalidState;
  if (is_a<Unavailable>(error)) return Verdict::Unavailable;
  if (is_a<OutOfMemory>(error)) return Verdict::OutOfMemory;
  return is_a<FormatError>(error) ? Verdict::FormatError : Verdict::IoError;
}

}  // namespace

Ending Ending::of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& caught) {
    return {verdict_on(caught), std::string(caught.what()).substr(0, kReasonBytes)};
  }
}

std::exception_ptr Ending::error(std::string_view name, int rank) const {
  const std::string text =
      fmt::format("receive: the sender of channel '{}' on rank {} cannot serve this receiver: {}",
                  name, rank, reason);
  switch (verdict) {
    case Verdict::Ended:
    case Verdict::SenderLost: return nullptr;
    case Verdict::InvalidArgument: return std::make_exception_ptr(InvalidArgument(text));
    case Verdict::InvalidState: return std::make_exception_ptr(InvalidState(text));
    case Verdict::Unavailable: return std::make_exception_ptr(Unavailable(text));
    case Verdict::OutOfMemory: return std::make_exception_ptr(OutOfMemory(text));
    case Verdict::IoError: return std::make_exception_ptr(IoError(text));
    default: return std::make_exception_ptr(FormatError(text));
  }
}

void Wire::send(int rank, const Message& message, Bytes tail, Bytes more) {
  std::vector<std::byte> bytes(sizeof message + tail.size() + more.size());
  std::memcpy(bytes.data(), &message, sizeof message);
  std::ranges::copy(more, std::ranges::copy(tail, bytes.begin() + sizeof message).out);
  group_.mailbox().post(rank, std::move(bytes));
}

void Wire::send(int rank, Message message, const Ending& ending) {
  message.verdict = ending.verdict;
  send(rank, message, std::as_bytes(std::span(ending.reason)));
}

void Wire::announce(const Message& message, std::string_view name) {
  for (const int rank : remote_ranks_) send(rank, message, std::as_bytes(std::span(name)));
}

std::optional<Mail> Wire::collect() {
  while (const std::optional<Mailbox::Letter> letter = group_.mailbox().collect()) {
    if (letter->bytes.size() < sizeof(Message)) continue;
    Mail mail = {.rank = letter->rank, .tail = letter->bytes.subspan(sizeof(Message))};
    std::memcpy(&mail.message, letter->bytes.data(), sizeof(Message));
    if (mail.message.version == kProtocolVersion || mail.message.kind <= Kind::Refuse) return mail;
  }
  return std::nullopt;
}

}  // namespace cistern::detail::remote
