#include "arrays/array.hpp"

namespace cistern::python {

void Use::join(std::vector<Use>& uses) const {
  const auto known = std::ranges::find_if(uses, [&](const Use& use) {
    return use.history == history ||
           (history->borrowed != nullptr && use.history->borrowed == history->borrowed);
  });
  if (known == uses.end()) return uses.push_back(*this);
  known->writes |= writes;
}

const Array& Array::usable() const {
  if (history->spent) {
    throw InvalidState("buffer: its loan has been published or given back; loan another slot");
  }
  return *this;
}

View<std::byte> Array::writable_bytes() const {
  if (!writable) throw InvalidArgument("buffer: it is read-only; write to a copy of it");
  const View<const std::byte> bytes = view.bytes();
  if (!holder) return {const_cast<std::byte*>(bytes.data()), bytes.size(), bytes.location()};
  Buffer<std::byte> whole(holder, holder.size_bytes());
  return whole.view().slice(bytes.offset_bytes(), bytes.size());
}

void Array::share_with(const QueuePtr& guest) const {
  usable();
  const StreamRef stream = guest->ref();
  view.bytes().used_on(stream);
  if (guest->recorded != nullptr) return Use{history, writable}.join(*guest->recorded);
  const auto follow = [&](const Mark& mark) {
    if (mark.stream != stream) stream.wait_for(mark.event);
  };
  if (history->write) follow(*history->write);
  if (writable) std::ranges::for_each(history->reads, follow);
  if (std::ranges::count(history->guests, guest) == 0) history->guests.push_back(guest);
}

void Array::await() const {
  usable();
  std::vector<Event> events;  // A copy, since other threads run during the waits.
  if (history->write) events.push_back(history->write->event);
  if (writable) {
    for (const Mark& read : history->reads) events.push_back(read.event);
  }
  std::ranges::for_each(events, wait_for_event);
}

std::size_t span_bytes(const ElementType& type, const Shape& shape) {
  if (shape.span() > PTRDIFF_MAX / type.size_bytes()) {
    throw InvalidArgument("allocate: ", shape, " of ", name_of(type),
                          " is more than a size can hold");
  }
  return shape.span() * type.size_bytes();
}

void wait_for_event(const Event& event) {
  if (!event.done()) wait_until([&] { return event.done(); });
  event.wait();
}

}  // namespace cistern::python
