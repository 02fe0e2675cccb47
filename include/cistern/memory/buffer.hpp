#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "cistern/memory/allocation.hpp"
#include "cistern/memory/view.hpp"

namespace cistern {

/// Owns a range of an allocation, pooled or not. Move-only; `share()` adds a holder.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  /// Blocking. Allocates `size` uninitialised elements outside any pool.
  Buffer(Location location, std::size_t size)
      : Buffer(Allocation(location, detail::checked_bytes(size, sizeof(T))), size) {}

  /// Holds the first `size` elements of `allocation`.
  Buffer(Allocation allocation, std::size_t size) : allocation_(std::move(allocation)) {
    const View<std::byte> whole(static_cast<std::byte*>(allocation_.data()),
                                allocation_.size_bytes(), allocation_.location(),
                                allocation_.block_);
    view_ = whole.slice(0, detail::checked_bytes(size, sizeof(T))).template as<T>();
  }

  Buffer(Buffer&& other) noexcept
      : allocation_(std::move(other.allocation_)), view_(std::exchange(other.view_, {})) {}

  Buffer& operator=(Buffer&& other) noexcept {
    allocation_ = std::move(other.allocation_);
    view_ = std::exchange(other.view_, {});
    return *this;
  }

  /// Another holder of the same elements. The memory lives until every holder is gone.
  Buffer share() const { return Buffer(allocation_, size()); }

  // A temporary lends nothing, since the view would outlive it.
  View<T> view() & { return view_; }
  View<const T> view() const& { return view_; }
  void view() const&& = delete;
  operator View<T>() & { return view_; }
  operator View<const T>() const& { return view_; }
  operator View<const T>() const&& = delete;

  /// The elements, for the host to use directly. Throws if they are in a GPU's memory.
  std::span<T> span() & { return view_.span(); }
  std::span<const T> span() const& { return view_.span(); }
  void span() const&& = delete;

  T* data() { return view_.data(); }
  const T* data() const { return view_.data(); }
  std::size_t size() const { return view_.size(); }
  std::size_t size_bytes() const { return view_.size_bytes(); }
  bool empty() const { return view_.empty(); }
  Location location() const { return view_.location(); }
  const Allocation& allocation() const { return allocation_; }

  /// See `View::used_on`.
  void used_on(StreamRef stream) const { view_.used_on(stream); }

 private:
  Allocation allocation_;
  View<T> view_;
};

}  // namespace cistern
