#pragma once

// Without this, CCCL 3.0 and older hide `cuda::mr`.
#ifndef LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE
#define LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE
#endif

#include <cstddef>
#include <cuda/memory_resource>
#include <cuda/version>
#include <memory>

#include "cistern/interop/cuda_loans.hpp"

namespace cistern {

template <class T>
class ThrustAllocator;

/// A stream-ordered `cuda::mr` resource over a GPU's pool, in the spelling of CCCL 3.1 and of 3.0.
/// Thread-safe. Copies are equal, and keep the pool alive. The end of the last one waits for the
/// work before each deallocation, and releases whatever is still allocated.
///
/// A stream must be of the pool's GPU, and need only exist during the call that names it.
class CudaResource {
 public:
  static constexpr std::size_t kDefaultAlignment = 256;

#if CCCL_VERSION >= 3002000
  using default_queries = ::cuda::mr::properties_list<::cuda::mr::device_accessible>;
#endif

  /// Throws `InvalidArgument` unless the pool is of a CUDA device.
  explicit CudaResource(const Pool& pool) : loans_(std::make_shared<detail::CudaLoans>(pool)) {}

  // With no move operations, no resource is ever empty.
  CudaResource(const CudaResource&) = default;
  CudaResource& operator=(const CudaResource&) = default;

  /// Queued. Memory for work that is queued on `stream` from now on. Throws `BadAlloc`, or
  /// `InvalidState` while the stream is being captured.
  void* allocate(::cuda::stream_ref stream, std::size_t size_bytes,
                 std::size_t alignment = kDefaultAlignment) {
    return loans_->lend(size_bytes, alignment, {stream.get()});
  }

  /// Queued. Nobody gets the memory before the work that `stream` has queued has run. That may be
  /// any stream that comes after all the memory's uses. If it is being captured, the memory is kept
  /// for the graph until the resource ends.
  void deallocate(::cuda::stream_ref stream, void* address, std::size_t /*size_bytes*/,
                  std::size_t /*alignment*/ = kDefaultAlignment) noexcept {
    loans_->end(address, stream.get());
  }

  /// Memory that any stream may use at once. Blocking only when the pool has to grow.
  void* allocate_sync(std::size_t size_bytes, std::size_t alignment = kDefaultAlignment) {
    return loans_->unordered().lend(size_bytes, alignment);
  }

  /// The work on the memory must have run: unlike `cudaFree`, this does not wait for it.
  void deallocate_sync(void* address, std::size_t /*size_bytes*/,
                       std::size_t /*alignment*/ = kDefaultAlignment) noexcept {
    loans_->unordered().end(address);
  }

  // The same four, as CCCL 3.0 and older call them.
  void* allocate_async(std::size_t size_bytes, std::size_t alignment, ::cuda::stream_ref stream) {
    return allocate(stream, size_bytes, alignment);
  }
  void deallocate_async(void* address, std::size_t size_bytes, std::size_t alignment,
                        ::cuda::stream_ref stream) noexcept {
    deallocate(stream, address, size_bytes, alignment);
  }
  void* allocate(std::size_t size_bytes, std::size_t alignment = kDefaultAlignment) {
    return allocate_sync(size_bytes, alignment);
  }
  void deallocate(void* address, std::size_t size_bytes,
                  std::size_t alignment = kDefaultAlignment) noexcept {
    deallocate_sync(address, size_bytes, alignment);
  }

  friend bool operator==(const CudaResource&, const CudaResource&) = default;
  friend constexpr void get_property(const CudaResource&, ::cuda::mr::device_accessible) noexcept {}

 private:
  template <class>
  friend class ThrustAllocator;

  std::shared_ptr<detail::CudaLoans> loans_;
};

}  // namespace cistern
