// What the adapters promise to whichever CCCL this file is compiled with.

#include <concepts>
#include <utility>

#include "cistern/interop/cuda_mdspan.hpp"
#include "cistern/interop/cuda_resource.hpp"

namespace cistern::test {

using cuda::mr::device_accessible;

static_assert(std::copyable<CudaResource> && std::equality_comparable<CudaResource>);
static_assert(cuda::has_property<CudaResource, device_accessible>);
static_assert(!cuda::has_property<CudaResource, cuda::mr::host_accessible>);

#if CCCL_VERSION >= 3001000
static_assert(cuda::mr::synchronous_resource_with<CudaResource, device_accessible>);
static_assert(cuda::mr::resource_with<CudaResource, device_accessible>);
using ErasedResource = cuda::mr::resource_ref<device_accessible>;
#else
static_assert(cuda::mr::resource_with<CudaResource, device_accessible>);
static_assert(cuda::mr::async_resource_with<CudaResource, device_accessible>);
using ErasedResource = cuda::mr::async_resource_ref<device_accessible>;
#endif

ErasedResource erased(CudaResource& resource) { return resource; }

template <class Source>
concept Lends = requires {
  to_cuda_mdspan<1>(std::declval<Source>());
};

static_assert(Lends<Buffer<int>&> && Lends<View<int>> && Lends<StridedView<const int>>);
static_assert(!Lends<Buffer<int>>, "the mdspan would outlive a temporary");
static_assert(std::same_as<decltype(to_cuda_mdspan<2>(std::declval<const Buffer<int>&>())),
                           CudaMdspan<const int, 2>>);

StridedView<int> there_and_back(Buffer<int>& buffer) {
  using Rows = cuda::std::mdspan<int, cuda::std::extents<int, cuda::std::dynamic_extent, 3>>;
  const StridedView<int> rows = from_mdspan(as_mdspan<Rows>(buffer), buffer.view());
  return from_mdspan(to_cuda_mdspan<2>(rows), rows.location());
}

}  // namespace cistern::test
