#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>

#include "cistern/core/error.hpp"
#include "cistern/memory/allocation.hpp"

namespace cistern {

/// Borrows consecutive elements and knows where they live. It owns nothing.
template <class T>
class View {
  static_assert(std::is_trivially_copyable_v<T>, "devices copy elements as bytes");
  using Byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;

 public:
  View() = default;

  /// Borrows memory that you manage, and that must outlive the work queued on it.
  View(T* data, std::size_t size, Location location) : View(data, size, location, nullptr) {
    if (data == nullptr && size != 0) {
      throw InvalidArgument("view: a null pointer cannot hold ", size, " elements");
    }
  }

  /// A view converts to a read-only one.
  template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
  View(View<U> other) : View(other.data_, other.size_, other.location_, other.block_) {}

  /// An address at `location()`, which the host may be unable to read.
  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * sizeof(T); }
  bool empty() const { return size_ == 0; }
  Location location() const { return location_; }

  /// The elements, for the host to use directly. Throws if they are in a GPU's memory.
  std::span<T> span() const {
    if (!location_.on_host()) {
      throw InvalidArgument("span: the elements are in ", location_, "; copy them to the host");
    }
    return {data_, size_};
  }

  View slice(std::size_t offset, std::size_t count) const {
    if (offset > size_ || count > size_ - offset) {
      throw InvalidArgument("slice: ", count, " elements from ", offset, " reach past a view of ",
                            size_);
    }
    return {data_ + offset, count, location_, block_};
  }

  View<Byte> bytes() const {
    return {reinterpret_cast<Byte*>(data_), size_bytes(), location_, block_};
  }

  /// The same bytes as elements of `U`. Throws unless size and alignment suit `U`.
  template <class U>
  View<U> as() const {
    if (size_bytes() % sizeof(U) != 0 ||
        reinterpret_cast<std::uintptr_t>(data_) % alignof(U) != 0) {
      throw InvalidArgument("as: ", size_bytes(), " bytes at ", static_cast<const void*>(data_),
                            " are not whole elements of ", sizeof(U), " bytes aligned to ",
                            alignof(U));
    }
    return {reinterpret_cast<U*>(data_), size_bytes() / sizeof(U), location_, block_};
  }

  /// Recordable. Says that your own work on `stream` uses this memory, so that its buffer may be
  /// released while that work is queued. Cistern's calls say so themselves.
  void used_on(StreamRef stream) const { detail::note_use(block_, stream); }

 private:
  template <class>
  friend class View;
  template <class>
  friend class Buffer;

  View(T* data, std::size_t size, Location location, detail::Block* block)
      : data_(data), size_(size), location_(location), block_(block) {}

  T* data_ = nullptr;
  std::size_t size_ = 0;
  Location location_;
  detail::Block* block_ = nullptr;
};

/// Borrows a `std::vector`, array or span in plain host memory.
template <class Range>
auto host_view(Range& range) {
  using Element = std::remove_pointer_t<decltype(std::data(range))>;
  return View<Element>(std::data(range), std::size(range), Location::host());
}

}  // namespace cistern
