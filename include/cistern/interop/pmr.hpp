#pragma once

#include <cstddef>
#include <memory_resource>

#include "cistern/interop/loans.hpp"

namespace cistern {

/// Gives the standard library's containers the memory of a pool, which it keeps alive. Thread-safe.
/// Its end releases whatever is still allocated.
///
/// The pool does not learn of work that is queued on such memory: wait for it before deallocating.
class PmrResource final : public std::pmr::memory_resource {
 public:
  /// Throws `InvalidArgument` if the host cannot reach the pool's memory.
  explicit PmrResource(const Pool& pool) : loans_(pool) {
    if (!location().reachable_from(Device::cpu())) {
      throw InvalidArgument("PmrResource: the host cannot reach ", location(),
                            "; pass the pool's staging()");
    }
  }

  Location location() const { return loans_.pool().location(); }

 private:
  /// Blocking only when the pool has to grow. Throws `BadAlloc`.
  void* do_allocate(std::size_t size_bytes, std::size_t alignment) override {
    return loans_.lend(size_bytes, alignment);
  }

  void do_deallocate(void* address, std::size_t /*size_bytes*/,
                     std::size_t /*alignment*/) override {
    loans_.end(address);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  detail::Loans loans_;
};

}  // namespace cistern
