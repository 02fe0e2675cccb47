#pragma once

#include <cstddef>

// Each multiplies `elements` columns by a square matrix that is stored by columns.

namespace cistern::bench {

/// On the calling thread. `fixed` tells Eigen the size when it is compiled.
template <class T>
void eigen_product(const T* matrix, int nodes, const T* in, T* out, std::size_t elements,
                   bool fixed);

/// Queued on a `cudaStream_t`.
template <class T>
void cublas_product(const T* matrix, int nodes, const T* in, T* out, std::size_t elements,
                    void* stream);

/// Queues a kernel that does nothing.
void launch_bare(void* stream);

}  // namespace cistern::bench
