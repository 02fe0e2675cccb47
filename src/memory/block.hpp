#pragma once

#include <atomic>
#include <cstddef>

#include "cistern/memory/allocation.hpp"
#include "memory/stream_uses.hpp"

namespace cistern::detail {

/// The memory behind an `Allocation`, with its count of holders and the streams that use it.
class Block {
 public:
  Block(void* data, std::size_t size_bytes, Location location)
      : data_(data), size_bytes_(size_bytes), location_(location) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  void* data() const { return data_; }
  std::size_t size_bytes() const { return size_bytes_; }
  Location location() const { return location_; }
  StreamUses& uses() { return uses_; }

  /// A new holder.
  Allocation hold() noexcept { return Allocation(this); }

  void retain() noexcept { holders_.fetch_add(1, std::memory_order_relaxed); }

  void release() noexcept {
    if (holders_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    uses_.seal();
    dispose();
  }

 private:
  /// Frees or recycles the block, which has no holder left.
  virtual void dispose() noexcept = 0;

  void* data_;
  std::size_t size_bytes_;
  Location location_;
  std::atomic<std::size_t> holders_ = 0;
  StreamUses uses_;
};

/// Takes memory from the backend that serves `location`. Null if there is no room.
void* allocate_upstream(Location location, std::size_t size_bytes);
void free_upstream(Location location, void* data, std::size_t size_bytes) noexcept;

[[noreturn]] void throw_out_of_memory(Location location, std::size_t size_bytes);

}  // namespace cistern::detail
