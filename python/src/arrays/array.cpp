#include "arrays/array.hpp"

#include "arrays/liens.hpp"

namespace cistern::python {
namespace {

[[noreturn]] void throw_unrecorded() {
  throw InvalidState("buffer: a call block's function is recorded once, and not run for each ",
                     "frame, so only work on call.stream can use the block's arrays");
}

}  // namespace

void Use::join(std::vector<Use>& uses) const {
  const std::span<const std::byte> bytes = history->borrowed;
  const auto known = std::ranges::find_if(uses, [&](const Use& use) {
    return use.history == history ||
           (!bytes.empty() && use.history->borrowed.data() == bytes.data() &&
            use.history->borrowed.size() == bytes.size());
  });
  if (known == uses.end()) return uses.push_back(*this);
  known->writes |= writes;
}

void Use::find_predecessors(std::vector<Mark>& marks) const {
  if (history->write) marks.push_back(*history->write);
  if (writes) marks.insert(marks.end(), history->reads.begin(), history->reads.end());
  if (!history->borrowed.empty()) find_conflicts(*this, marks);
}

const Array& Array::usable() const {
  if (history->spent) {
    throw InvalidState("buffer: its loan has been published; loan another slot");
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
  if (history->only_recorded) throw_unrecorded();
  std::vector<Mark> marks;
  Use{history, writable}.find_predecessors(marks);
  for (const Mark& mark : marks) {
    if (mark.stream != stream) stream.wait_for(mark.event);
  }
  if (std::ranges::count(history->guests, guest) == 0) history->guests.push_back(guest);
}

void Array::await() const {
  usable();
  if (history->only_recorded) throw_unrecorded();
  std::vector<Mark> marks;
  Use{history, writable}.find_predecessors(marks);
  for (const Mark& mark : marks) wait_for_event(mark.event);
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
