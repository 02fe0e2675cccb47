#include "points/map/own_kernel.hpp"

namespace cistern::test {
namespace {

__global__ void count_around(CountAround work, std::uint32_t count) {
  const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) work(i);
}

}  // namespace

void launch(const CountAround& work, std::uint32_t count, StreamRef stream) {
  count_around<<<count / 256 + 1, 256, 0, static_cast<cudaStream_t>(stream.native())>>>(work,
                                                                                        count);
}

}  // namespace cistern::test
