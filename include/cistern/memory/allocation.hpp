#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include "cistern/core/stream.hpp"
#include "cistern/memory/location.hpp"

namespace cistern {

namespace detail {
class Block;
}

/// A counted reference to untyped memory. When the last reference goes, pooled memory returns to
/// its pool at once; other memory is freed after waiting for the streams that used it.
class Allocation {
 public:
  Allocation() = default;

  /// Blocking. Takes uninitialised memory, aligned to 256 bytes, from the system or the driver.
  Allocation(Location location, std::size_t size_bytes);

  /// Takes over memory of your own. `deleter` runs once, after its last use, and must not throw.
  static Allocation adopt(void* data, std::size_t size_bytes, Location location,
                          std::function<void()> deleter);

  Allocation(const Allocation& other) noexcept : Allocation(other.block_) {}
  Allocation(Allocation&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Allocation& operator=(Allocation other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Allocation();

  void* data() const;
  std::size_t size_bytes() const;
  Location location() const;

 private:
  friend class detail::Block;
  template <class>
  friend class Buffer;

  /// Adds a reference to `block`, which may be null.
  explicit Allocation(detail::Block* block) noexcept;

  detail::Block* block_ = nullptr;
};

namespace detail {

/// Keeps `block`, if not null, from reuse until `stream` has run what is queued at its release.
void note_use(Block* block, StreamRef stream);

/// `count * element_bytes`, or `InvalidArgument` if that overflows.
std::size_t checked_bytes(std::size_t count, std::size_t element_bytes);

}  // namespace detail

}  // namespace cistern
