#include <cub/device/device_radix_sort.cuh>

#include "core/cuda/runtime.hpp"
#include "points/primitives/cuda/primitives.hpp"

namespace cistern::detail {
namespace {

/// Returns the bytes of scratch in use. Given no scratch, CUB only works out that number.
std::size_t run_cub(const SortPairsArgs& args, std::size_t count, cudaStream_t stream) {
  std::size_t scratch_bytes = args.scratch.size();
  cuda::check(cub::DeviceRadixSort::SortPairs(
                  args.scratch.data(), scratch_bytes, args.keys.data(), args.sorted_keys.data(),
                  args.values.data(), args.sorted_values.data(), count, 0, args.key_bits, stream),
              "sort_pairs");
  return scratch_bytes;
}

}  // namespace

std::size_t CudaPrimitives::sort_scratch_bytes(Device device, std::size_t count) const {
  const cuda::DeviceScope scope(device);
  return run_cub({}, count, nullptr);  // Fewer pairs or fewer key bits never need more.
}

void CudaPrimitives::sort_pairs(const SortPairsArgs& args, StreamRef stream) const {
  const cuda::DeviceScope scope(stream.device());
  run_cub(args, args.keys.size(), cuda::native(stream));
}

}  // namespace cistern::detail
