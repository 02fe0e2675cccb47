#include "channel/receiver/link.hpp"

#include "os/mapping.hpp"

namespace cistern::detail {
namespace {

Allocation map_control(const Welcome& welcome) {
  const auto& greeting = welcome.descriptor;
  if (greeting.version != kProtocolVersion) {
    throw FormatError("the sender speaks protocol version ", greeting.version,
                      ", and this Cistern version ", kProtocolVersion);
  }
  if (greeting.control.kind != DeviceKind::Cpu || greeting.control.size_bytes != sizeof(Control)) {
    throw FormatError("the sender's queue has ", greeting.control.size_bytes, " bytes, not ",
                      sizeof(Control));
  }
  return import_memory({welcome.handle.duplicate(), greeting.control}, Location::host());
}

/// Where `wanted`'s device can use the memory in place or, failing that, whence it can be copied.
Location place_to_map(const MemoryDescriptor& memory, const Location& wanted) {
  const Device device = wanted.device;
  if (memory.kind == DeviceKind::Cpu) {
    const bool pinned = wanted.pinned || device.kind() == DeviceKind::Cuda;
    return pinned ? Location::pinned_host() : Location::host();
  }
  const bool can_import = device.kind() == memory.kind || (device.kind() == DeviceKind::Cuda &&
                                                           memory.host_access == HostAccess::None);
  if (can_import && device.properties().uuid == memory.device_uuid) return device;
  return Device::find(memory.kind, memory.device_uuid);
}

}  // namespace

Link::Link(std::shared_ptr<Membership> membership, HandleSocket socket, const Welcome& welcome,
           LagPolicy lag)
    : membership_(std::move(membership)),
      greeting_(welcome.descriptor),
      control_memory_(map_control(welcome)),
      queue_(control(), membership_->index(), lag, greeting_.own_slots != 0),
      socket_(std::move(socket)),
      awaits_timeline_(greeting_.has_timeline != 0) {}

std::shared_ptr<Bell> Link::bell() const {
  return {std::make_shared<Allocation>(control_memory_), &queue_.bell()};
}

ChannelStatus Link::sender_status() const {
  // In this order, since a sender closes its queue before it leaves the roster.
  const bool present = membership_->page().occupant(RosterPage::kSender) == greeting_.sender;
  const Control::State state = control().state.load();
  if (state == Control::State::Ended) return ChannelStatus::Ended;
  return present && state == Control::State::Open ? ChannelStatus::Ok : ChannelStatus::SenderLost;
}

void Link::collect() {
  constexpr HandleSocket::Timeout kNoWait{};
  const std::lock_guard lock(mutex_);
  if (!socket_) return;
  try {
    if (awaits_timeline_) {
      timeline_offer_ = socket_->receive<ExportedTimeline>(kNoWait);
      if (!timeline_offer_) return;
      awaits_timeline_ = false;
    }
    while (offers_.size() < ChannelLimits::kSlots) {
      std::optional<SlotOffer> offer = socket_->receive<SlotOffer>(kNoWait);
      if (!offer) return;
      offers_.push_back(std::move(*offer));
    }
  } catch (const PeerClosed&) {
    socket_.reset();
  } catch (const FormatError&) {
    socket_.reset();  // A message is lost, so the later ones would stand for the wrong slots.
    throw;
  }
}

const Link::MappedSlot* Link::map(std::size_t index, const Location& wanted) {
  if (index >= std::min<std::size_t>(control().slots, ChannelLimits::kSlots)) {
    throw FormatError("a frame is in slot ", index);
  }
  collect();
  std::unique_lock lock(mutex_);
  if (index >= offers_.size()) return nullptr;
  SlotOffer& offer = offers_[index];
  lock.unlock();

  const auto& [memory, offset_bytes, size_bytes] = offer.descriptor;
  if (offset_bytes > memory.size_bytes || size_bytes > memory.size_bytes - offset_bytes) {
    throw FormatError("slot ", index, " reaches past its memory");
  }
  const Location place = place_to_map(memory, wanted);
  Allocation mapped = import_memory({offer.handle.duplicate(), memory}, place);
  if (place == Location::host()) os::forbid_writes(mapped.data(), memory.allocation_bytes);
  offer.handle = {};
  if (index >= mapped_.size()) mapped_.resize(index + 1);
  mapped_[index] = {std::move(mapped), offset_bytes, size_bytes};
  return &mapped_[index];
}

void Link::acquire(std::uint64_t timeline_value, StreamRef stream) {
  if (timeline_offer_) {
    try {
      timeline_ = import_timeline(*std::exchange(timeline_offer_, std::nullopt));
    } catch (const Unavailable&) {
      // A CUDA program may have no Vulkan. The sender's wait on the host has ordered the frame.
    }
  }
  if (!timeline_) return;
  if (timeline_->value() < timeline_value) throw FormatError("a frame is ahead of its timeline");
  timeline_->wait(timeline_value, stream);
}

}  // namespace cistern::detail
