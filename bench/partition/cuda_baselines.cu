#include <cublas_v2.h>

#include "cistern/core/error.hpp"
#include "partition/baselines.hpp"

namespace cistern::bench {
namespace {

__global__ void nothing() {}

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw DeviceError("cuBLAS: ", cublasGetStatusString(status));
}

}  // namespace

template <class T>
void cublas_product(const T* matrix, int nodes, const T* in, T* out, std::size_t elements,
                    void* stream) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));
  require(cublasSetStream(handle, static_cast<cudaStream_t>(stream)));
  const T one = 1;
  const T zero = 0;
  const auto call = [&](auto gemm) {
    require(gemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, nodes, static_cast<int>(elements), nodes, &one,
                 matrix, nodes, in, nodes, &zero, out, nodes));
  };
  if constexpr (sizeof(T) == 4) {
    call(cublasSgemm);
  } else {
    call(cublasDgemm);
  }
}

template void cublas_product(const float*, int, const float*, float*, std::size_t, void*);
template void cublas_product(const double*, int, const double*, double*, std::size_t, void*);

void launch_bare(void* stream) { nothing<<<1, 32, 0, static_cast<cudaStream_t>(stream)>>>(); }

}  // namespace cistern::bench
