#pragma once

#include <vector>

#include "cistern/interop/cuda_mdspan.hpp"
#include "cistern/interop/cuda_resource.hpp"

// All that needs nvcc.

namespace cistern::test {

/// Queues a kernel that sets each element to 100 times its row, plus its column.
void launch_numbering(CudaMdspan<int, 2> table, cudaStream_t stream);

/// Sorts with temporary storage from `resource`. Thrust waits for the stream only if asked to.
void thrust_sort(View<int> keys, const CudaResource& resource, cudaStream_t stream, bool wait);

struct VectorReport {
  std::vector<int> values;
  std::size_t buffers = 0;  ///< Those that the pool had lent at the end.
};

/// Passes `values` through device vectors that grow by two sevens, and are copied, moved and
/// swapped with one on the default stream.
VectorReport through_vectors(const std::vector<int>& values, const Pool& pool, cudaStream_t stream);

/// What a new device vector of `size` sevens holds, once `stream` has run.
std::vector<int> new_sevens(std::size_t size, const CudaResource& resource, cudaStream_t stream);

}  // namespace cistern::test
