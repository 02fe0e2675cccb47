#pragma once

#include <thrust/device_ptr.h>
#include <thrust/device_reference.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "cistern/interop/cuda_resource.hpp"

namespace cistern {

/// A byte of an algorithm's temporary storage.
enum class ScratchByte : std::uint8_t {};

/// Gives Thrust the memory of a pool, in the order of one stream: `ThrustAllocator<T>` to a
/// container, and `ThrustAllocator<>` to a policy that runs on that stream. The stream must outlive
/// what is allocated.
template <class T = ScratchByte>
class ThrustAllocator {
 public:
  using value_type = T;
  using pointer = thrust::device_ptr<T>;
  using const_pointer = thrust::device_ptr<const T>;
  using reference = thrust::device_reference<T>;
  using const_reference = thrust::device_reference<const T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  /// Without a stream, it follows the default one, as Thrust does.
  explicit ThrustAllocator(const CudaResource& resource, cudaStream_t stream = nullptr)
      : resource_(resource), stream_(stream) {}

  template <class U>
  ThrustAllocator(const ThrustAllocator<U>& other)
      : resource_(other.resource()), stream_(other.stream()) {}

  /// Queued. Throws as `CudaResource::allocate` does.
  pointer allocate(size_type count) {
    if (count > max_size()) throw std::bad_array_new_length();
    detail::CudaLoans& loans = *resource_.loans_;
    const std::size_t size_bytes = count * sizeof(T);
    // A container fills and copies its elements on the default stream, whatever its allocator's.
    void* address = std::is_same_v<T, ScratchByte> || stream_ == nullptr
                        ? loans.lend(size_bytes, alignof(T), {stream_})
                        : loans.lend(size_bytes, alignof(T), {stream_, nullptr});
    return pointer(static_cast<T*>(address));
  }

  /// Queued. Nobody gets the memory before the work that the stream has queued has run.
  void deallocate(pointer elements, size_type /*count*/) noexcept {
    resource_.loans_->end(elements.get(), stream_);
  }

  static constexpr size_type max_size() { return PTRDIFF_MAX / sizeof(T); }
  const CudaResource& resource() const { return resource_; }
  cudaStream_t stream() const { return stream_; }

  template <class U>
  bool operator==(const ThrustAllocator<U>& other) const {
    return resource_ == other.resource() && stream_ == other.stream();
  }

 private:
  CudaResource resource_;
  cudaStream_t stream_;
};

}  // namespace cistern
