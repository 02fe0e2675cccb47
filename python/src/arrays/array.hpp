#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cistern/memory/buffer.hpp"
#include "core/dtypes.hpp"
#include "core/queue.hpp"

namespace cistern::python {

/// The end of one call's work.
struct Mark {
  StreamRef stream;  ///< Only to compare. The event keeps its address from being reused.
  Event event;
};

/// Who has used some memory, so that later users can come after them. The GIL guards it.
struct History {
  std::optional<Mark> write;
  std::vector<Mark> reads;  ///< Since the write, and at most one for each stream.

  /// Streams on which others may use the memory at any time.
  std::vector<QueuePtr> guests;

  /// Of the object whose state the memory is, such as a builder. Whatever queues work on it, be it
  /// a replay, takes that turn.
  std::shared_ptr<Turn> turn;

  /// The stream that it was allocated for, which its release may mark.
  QueuePtr first_user;

  /// Its pool, its loan or another library's array.
  Keepsake owner;

  /// The bytes of such an array, whose `owner` must outlive the work queued on them.
  std::span<const std::byte> borrowed;

  bool spent = false;          ///< It is a loan's, which has been published.
  bool only_recorded = false;  ///< It is a graph's, lent to a function that is being recorded.
};

/// That of an object's own state.
inline std::shared_ptr<History> history_under(std::shared_ptr<Turn> turn) {
  return std::make_shared<History>(History{.turn = std::move(turn)});
}

/// Memory that a call reads or writes.
struct Use {
  /// Adds it to a list in which no memory stands twice.
  void join(std::vector<Use>& uses) const;

  /// Adds the ends of the work that it must come after.
  void find_predecessors(std::vector<Mark>& marks) const;

  std::shared_ptr<History> history;
  bool writes = false;
};

/// Python's `Buffer`: a view that keeps its memory alive. Any thread may destroy one.
struct Array {
  /// Holds what `view` is part of.
  Array(const AnyView& elements, bool may_write,
        std::shared_ptr<History> past = std::make_shared<History>())
      : history(std::move(past)),
        holder(elements.bytes().allocation()),
        view(elements),
        writable(may_write) {}

  /// Another view of the same memory.
  Array part(const AnyView& elements) const { return {elements, writable, history}; }

  Location location() const { return view.location(); }
  Device device() const { return view.location().device; }
  const Shape& shape() const { return view.shape(); }

  /// Throws `InvalidState` if it is spent.
  const Array& usable() const;

  /// Throws `InvalidArgument` unless it is writable.
  View<std::byte> writable_bytes() const;

  template <class T>
  StridedView<T> strided() const {
    if constexpr (std::is_const_v<T>) {
      return {view.bytes().reinterpret<T>(), shape()};
    } else {
      return {writable_bytes().reinterpret<T>(), shape()};
    }
  }

  /// Calls `use` with its typed `StridedView`, which is const unless it is writable.
  template <class T, class Take>
  void with_view(const Take& use) const {
    writable ? use(strided<T>()) : use(strided<const T>());
  }

  /// Orders `guest` after the work on the memory so far, and from now on with all that follows.
  void share_with(const QueuePtr& guest) const;

  /// Blocking, and answers Ctrl-C. Returns when the host may use the memory, or throws the fault of
  /// the work that wrote it.
  void await() const;

  std::shared_ptr<History> history;  // Its guests must outlive `holder`, whose end marks them.
  Allocation holder;
  AnyView view;
  bool writable;
};

/// The bytes that a shape of such elements spans.
std::size_t span_bytes(const ElementType& type, const Shape& shape);

/// Blocking, and answers Ctrl-C. As `Event::wait`.
void wait_for_event(const Event& event);

/// A `Buffer` as it is, or a view of another library's array. Throws `TypeError` for anything else,
/// and `InvalidArgument` for a type or strides that Cistern has no word for.
Array to_array(nb::handle object);

}  // namespace cistern::python
