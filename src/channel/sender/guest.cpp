#include "channel/sender/guest.hpp"

#include <system_error>

#include "os/local_listener.hpp"

namespace cistern::detail {

bool Guest::up_to_date(const Outbox& outbox) const {
  return closed_ || sent_ == (refused() ? 1 : 1 + greeting_.has_timeline + outbox.slots());
}

void Guest::deliver(const Outbox& outbox, const std::optional<Timeline>& timeline) {
  try {
    while (!up_to_date(outbox) && connect() && send_next(outbox, timeline)) ++sent_;
  } catch (const PeerClosed&) {
    closed_ = true;  // The roster tells whether it has left or died.
  }
}

bool Guest::connect() {
  if (socket_) return true;
  try {
    if (const auto connection = os::connect_to(address_))
      socket_.emplace(NativeHandle(*connection));
    return socket_.has_value();
  } catch (const std::system_error& error) {
    throw IoError(address_.string(), ": ", error.code().message());
  }
}

bool Guest::send_next(const Outbox& outbox, const std::optional<Timeline>& timeline) {
  constexpr HandleSocket::Timeout kNoWait{};
  if (sent_ == 0) {
    ExportedMemory control = export_memory(outbox.control_memory());
    greeting_.control = control.descriptor;
    return socket_->send(Welcome{std::move(control.handle), greeting_}, kNoWait);
  }
  if (sent_ == greeting_.has_timeline) return socket_->send(export_timeline(*timeline), kNoWait);
  const Buffer<std::byte>& slot = outbox.slot_memory(sent_ - 1 - greeting_.has_timeline);
  ExportedMemory memory = export_memory(slot.allocation());
  return socket_->send(SlotOffer{std::move(memory.handle),
                                 {memory.descriptor, slot.view().offset_bytes(), slot.size()}},
                       kNoWait);
}

}  // namespace cistern::detail
