#pragma once

#include <cstddef>
#include <type_traits>

#include "cistern/core/stream.hpp"
#include "cistern/memory/view.hpp"

namespace cistern {

namespace detail {

void copy_bytes(View<const std::byte> from, View<std::byte> to, StreamRef stream);

/// An object, because a function would lose to `std::copy` for views of `std::byte`.
struct Copy {
  template <class T>
  void operator()(std::type_identity_t<View<const T>> from, View<T> to, StreamRef stream) const {
    if (from.size() != to.size()) {
      throw InvalidArgument("copy: source has ", from.size(), " elements, destination has ",
                            to.size(), "; slice the larger one");
    }
    copy_bytes(from.bytes(), to.bytes(), stream);
  }
};

}  // namespace detail

/// Recordable. `copy(from, to, stream)` copies between views of equal size that do not overlap. A
/// GPU's memory needs a stream of that GPU, where a copy from or to plain (not pinned) host memory
/// is blocking.
inline constexpr detail::Copy copy;  // NOLINT(readability-identifier-naming)

/// Recordable. Sets every byte of `to`, which the stream's device must be able to reach.
void fill(View<std::byte> to, std::byte value, StreamRef stream);

}  // namespace cistern
