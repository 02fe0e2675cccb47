#pragma once

#include <cstddef>
#include <cstdint>

#include "cistern/memory/view.hpp"

namespace cistern::detail {

/// Cuts arrays from a caller's scratch, which needs no alignment.
class Scratch {
 public:
  explicit Scratch(View<std::byte> bytes) : next_(bytes.data()) {}

  /// The most that `take<T>(count)` uses up.
  template <class T>
  static constexpr std::size_t bytes_for(std::size_t count) {
    return count * sizeof(T) + alignof(T) - 1;
  }

  template <class T>
  T* take(std::size_t count) {
    std::byte* start = next_ + -reinterpret_cast<std::uintptr_t>(next_) % alignof(T);
    next_ = start + count * sizeof(T);
    return reinterpret_cast<T*>(start);
  }

 private:
  std::byte* next_;
};

}  // namespace cistern::detail
