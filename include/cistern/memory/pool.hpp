#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "cistern/core/stream.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern {

namespace detail {
class PoolState;
}

struct PoolOptions {
  /// The most that the pool takes from its location, cached blocks included.
  std::size_t limit_bytes = std::numeric_limits<std::size_t>::max();
};

struct PoolStats {
  std::size_t used_bytes = 0;    ///< In blocks that buffers hold.
  std::size_t cached_bytes = 0;  ///< In released blocks, kept for reuse.
  std::uint64_t upstream_allocations = 0;
  std::uint64_t reuses = 0;
};

/// Caches the memory of one location, in stream order: a buffer may be released while work on it
/// is queued, and its block reaches no other user before that work has run. Thread-safe. Its
/// buffers keep the pool's memory alive.
class Pool {
 public:
  explicit Pool(Location location, PoolOptions options = {});

  Pool(Pool&&) noexcept = default;
  Pool& operator=(Pool&&) noexcept = default;

  /// Queued. Uninitialised elements for work queued on `stream` from now on. The host and other
  /// streams must wait for `stream` before they touch them.
  template <class T>
  Buffer<T> allocate(std::size_t size, StreamRef stream) {
    return {allocate_bytes(detail::checked_bytes(size, sizeof(T)), &stream), size};
  }

  /// Uninitialised elements that the host or any stream may use at once. Blocking only when the
  /// pool has to grow.
  template <class T>
  Buffer<T> allocate(std::size_t size) {
    return {allocate_bytes(detail::checked_bytes(size, sizeof(T)), nullptr), size};
  }

  /// Another holder of the same pool.
  Pool share() const;

  /// The host memory to stage this pool's transfers in: for a GPU, a pinned sibling with no limit;
  /// for a pool of host memory, the pool itself.
  Pool staging() const;

  /// Blocking. Gives every cached block back, after the work that still uses it.
  void trim();

  Location location() const;
  Device device() const { return location().device; }
  PoolStats stats() const;

 private:
  explicit Pool(std::shared_ptr<detail::PoolState> state);

  detail::PoolState& state() const;
  Allocation allocate_bytes(std::size_t size_bytes, const StreamRef* stream);

  std::shared_ptr<detail::PoolState> state_;
};

}  // namespace cistern
