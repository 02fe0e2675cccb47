#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cistern/graph/call.hpp"
#include "cistern/memory/any_append_buffer.hpp"
#include "cistern/memory/transfer.hpp"

namespace cistern {

namespace detail::graph {
struct BlockState;
}

/// Borrows one port or parameter of a block. Edits take effect at the next update, and results are
/// those of the graph that runs. Its calls throw `InvalidState` once the block is gone.
class PortRef {
 public:
  /// The type of its elements or its value. Nothing for a struct.
  std::optional<DType> dtype() const;

  /// Changes a parameter. A number converts to its type if it fits.
  template <detail::PlainValue T>
  void set(const T& value) const {
    set_value(detail::ValueType::of<T>(), &value);
  }

  /// Gives the port memory of yours, in place of a connection or the context's own. The context
  /// holds the view's buffer until it is done with it. An output fills the front of the view.
  template <class T>
  void bind(View<T> array) const {
    bind_array(array.bytes(), detail::ValueType::of<T>(), !std::is_const_v<T>, std::nullopt);
  }
  template <class T>
  void bind(Buffer<T>& array) const {
    bind(array.strided().flatten());
  }
  template <class T>
  void bind(Buffer<T>&& array) const {
    bind(array);
  }
  template <class T>
  void bind(const Buffer<T>& array) const {
    bind(array.strided().flatten());
  }

  /// Gives an input a list: the first `count[0]` of `room` when the frame runs, or all of it. The
  /// "out" of a delayed list starts as such a list; the next update reads `count`, once.
  template <class T>
  void bind(View<T> room, View<const std::uint32_t> count) const {
    bind_array(room.bytes(), detail::ValueType::of<T>(), !std::is_const_v<T>, count);
  }

  /// Has an append port fill `list`, with that buffer's capacity and rule for overflow.
  void bind(AnyAppendBuffer& list) const;

  void unbind() const;

  /// Overrides the size that the definition gives an output, or with nothing returns to it.
  void resize(std::optional<std::size_t> size) const;

  /// Keeps a connected output for you to read. Otherwise later blocks may reuse its memory.
  void keep(bool kept = true) const;

  /// An output that is kept, bound or not connected; for a list, all its room. Valid until an
  /// update above `Tier::HotUpdate`. Each frame writes to it in the order of the frame's stream.
  template <class T>
  View<const T> view() const {
    return result(detail::ValueType::of<T>()).template reinterpret<const T>();
  }

  /// Blocking. The elements of such an output, or of such a list, after the work on `stream`.
  template <class T>
  std::vector<T> download(StreamRef stream) const {
    const View<const T> room = view<T>();
    return cistern::download(room.slice(0, wait_for_length(stream)), stream);
  }

  /// A list's count in the latest frame that has made it, or zeros before that. Never blocks.
  AppendCount count() const;

 private:
  friend struct detail::graph::Access;

  PortRef(std::weak_ptr<detail::graph::BlockState> block, std::size_t index)
      : block_(std::move(block)), index_(index) {}

  void set_value(const detail::ValueType& type, const void* value) const;
  void bind_array(View<const std::byte> bytes, const detail::ValueType& type, bool writable,
                  std::optional<View<const std::uint32_t>> count) const;
  View<const std::byte> result(const detail::ValueType& type) const;
  std::size_t wait_for_length(StreamRef stream) const;

  std::weak_ptr<detail::graph::BlockState> block_;
  std::size_t index_;
};

}  // namespace cistern
