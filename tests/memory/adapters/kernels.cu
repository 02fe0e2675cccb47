#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "cistern/interop/thrust.hpp"
#include "kernels.hpp"

namespace cistern::test {
namespace {

using Vector = thrust::device_vector<int, ThrustAllocator<int>>;

__global__ void number(CudaMdspan<int, 2> table) {
  table(blockIdx.x, threadIdx.x) = static_cast<int>(100 * blockIdx.x + threadIdx.x);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw DeviceError("kernels: ", cudaGetErrorString(status));
}

std::vector<int> on_host(const Vector& vector) {
  std::vector<int> values(vector.size());
  thrust::copy(vector.begin(), vector.end(), values.begin());
  return values;
}

}  // namespace

void launch_numbering(CudaMdspan<int, 2> table, cudaStream_t stream) {
  const auto rows = static_cast<unsigned>(table.extent(0));
  const auto columns = static_cast<unsigned>(table.extent(1));
  number<<<rows, columns, 0, stream>>>(table);
  check(cudaGetLastError());
}

void thrust_sort(View<int> keys, const CudaResource& resource, cudaStream_t stream, bool wait) {
  ThrustAllocator<> scratch(resource, stream);
  int* const first = keys.data();
  if (wait) {
    thrust::sort(thrust::cuda::par(scratch).on(stream), first, first + keys.size());
  } else {
    // A policy copies a temporary allocator, and borrows any other.
    thrust::sort(thrust::cuda::par_nosync(ThrustAllocator<>(scratch)).on(stream), first,
                 first + keys.size());
  }
}

VectorReport through_vectors(const std::vector<int>& values, const Pool& pool,
                             cudaStream_t stream) {
  const CudaResource resource(pool);
  Vector grown(values.begin(), values.end(), ThrustAllocator<int>(resource, stream));
  grown.resize(values.size() + 1, 7);
  grown.push_back(7);
  Vector copied = grown;
  Vector moved = std::move(copied);
  Vector swapped{ThrustAllocator<int>(resource)};
  swapped.swap(moved);
  return {on_host(swapped), pool.stats().buffers};
}

std::vector<int> new_sevens(std::size_t size, const CudaResource& resource, cudaStream_t stream) {
  const Vector sevens(size, 7, ThrustAllocator<int>(resource, stream));
  check(cudaStreamSynchronize(stream));
  return on_host(sevens);
}

}  // namespace cistern::test
