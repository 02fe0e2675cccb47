#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory_resource>
#include <mutex>
#include <new>
#include <optional>
#include <unordered_map>
#include <utility>

#include "cistern/memory/pool.hpp"

namespace cistern {

/// What the adapters of a pool throw when it has no memory to give. It has the message of the
/// pool's own error, which `std::rethrow_if_nested` throws.
class BadAlloc : public std::bad_alloc, public std::nested_exception {
 public:
  explicit BadAlloc(const Error& cause) : cause_(cause) {}

  const char* what() const noexcept override { return cause_.what(); }

 private:
  Error cause_;
};

namespace detail {

/// Holds a pool's buffers for interfaces that know them only by address. Thread-safe.
class Loans {
 public:
  explicit Loans(const Pool& pool) : pool_(pool.share()) {}

  const Pool& pool() const { return pool_; }

  /// Memory for work on `stream` or, without one, for anyone at once.
  void* lend(std::size_t size_bytes, std::size_t alignment, std::optional<StreamRef> stream = {}) {
    if (!std::has_single_bit(alignment)) {
      throw InvalidArgument("allocate: an alignment of ", alignment, " is not a power of two");
    }
    Buffer<std::byte> buffer = take(size_bytes, alignment, stream);
    std::byte* start = buffer.data();
    start += (0 - reinterpret_cast<std::uintptr_t>(start)) & (alignment - 1);
    const std::lock_guard lock(mutex_);
    buffers_.emplace(start, std::move(buffer));
    return start;
  }

  /// Hands over the buffer behind an address that `lend` gave, or an empty one.
  Buffer<std::byte> end(void* address) noexcept {
    const std::lock_guard lock(mutex_);
    auto loan = buffers_.extract(address);
    return loan ? std::move(loan.mapped()) : Buffer<std::byte>();
  }

 private:
  static constexpr std::size_t kBlockAlignment = 256;

  Buffer<std::byte> take(std::size_t size_bytes, std::size_t alignment,
                         std::optional<StreamRef> stream) {
    try {
      // At least one byte, so that no two loans share an address.
      const std::size_t padded_bytes = checked_bytes(std::max<std::size_t>(size_bytes, 1), 1) +
                                       (std::max(alignment, kBlockAlignment) - kBlockAlignment);
      return stream ? pool_.allocate<std::byte>(padded_bytes, *stream)
                    : pool_.allocate<std::byte>(padded_bytes);
    } catch (const InvalidState&) {
      throw;  // A checking pool has found a fault, which is no lack of memory.
    } catch (const Error& error) {
      throw BadAlloc(error);
    }
  }

  Pool pool_;
  std::mutex mutex_;
  // Keeps the table's nodes for reuse. The default resource might be the one that this serves.
  std::pmr::unsynchronized_pool_resource nodes_{std::pmr::new_delete_resource()};
  std::pmr::unordered_map<void*, Buffer<std::byte>> buffers_{&nodes_};
};

}  // namespace detail

}  // namespace cistern
