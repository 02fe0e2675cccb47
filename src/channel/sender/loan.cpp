#include "cistern/channel/loan.hpp"

#include "channel/layout_codec.hpp"
#include "channel/metadata_codec.hpp"
#include "channel/sender/outbox.hpp"

namespace cistern {

AnyLoan& AnyLoan::operator=(AnyLoan&& other) noexcept {
  AnyLoan previous(std::move(other));
  std::swap(slot_, previous.slot_);
  return *this;
}

void AnyLoan::abandon() noexcept {
  detail::Slot& slot = held();
  if (!slot.outbox.origin().forked()) slot.outbox.abandon(slot);
}

void AnyLoan::throw_spent() { throw InvalidState("loan: it has been published or moved from"); }

detail::Slot& AnyLoan::held() const {
  if (slot_ == nullptr) throw_spent();
  return static_cast<detail::Slot&>(*slot_);
}

const ArrayLayout& AnyLoan::find(std::string_view name, const ElementType& wanted) const {
  detail::Slot& slot = held();
  if (const std::uint64_t element = slot.header.element; element != 0) {
    slot.layout.clear();
    slot.layout.add(kDefaultArray, detail::element_of(element),
                    {slot.header.size_bytes / detail::element_bytes(element)});
  }
  const ArrayLayout* array = slot.layout.find(name);
  if (array == nullptr) throw InvalidArgument("loan: its layout has no array '", name, "'");
  detail::require_element(name, array->type, wanted);
  return *array;
}

void AnyLoan::describe(const FrameLayout& layout) { held().describe(layout); }

void AnyLoan::resize_list(std::size_t count) {
  detail::Slot& slot = held();
  if (slot.header.element == 0) {
    throw InvalidState("resize: the loan has been given a layout; describe it again");
  }
  const std::size_t size_bytes =
      detail::checked_bytes(count, detail::element_bytes(slot.header.element));
  detail::require_fit(size_bytes, slot.memory.size());
  slot.set_size(size_bytes);
}

void AnyLoan::set_capture_ns(std::int64_t capture_ns) { held().capture_ns = capture_ns; }

void AnyLoan::set_struct(std::string_view name, std::span<const std::byte> bytes) {
  const std::size_t size_bytes = detail::encode_struct(name, bytes, held().notes.metadata);
  held().header.metadata_bytes = static_cast<std::uint16_t>(size_bytes);
}

void AnyLoan::set_metadata(const MetadataMap& map) {
  const std::size_t size_bytes = detail::encode_map(map, held().notes.metadata);
  held().header.metadata_bytes = static_cast<std::uint16_t>(size_bytes);
}

std::size_t AnyLoan::slot() const { return held().header.slot; }

}  // namespace cistern
