// A radix sort of keys that hold only as many bits as the grid's bounds need.

#include <bit>
#include <utility>

#include "cistern/points/sort_pairs.hpp"
#include "core/counting.hpp"
#include "core/cuda/launch.cuh"
#include "points/cuda/gather.cuh"
#include "points/cuda/sort_voxels.hpp"
#include "points/quantize.hpp"

namespace cistern::detail::cuda {
namespace {

constexpr unsigned kThreads = 256;

/// A key is the indices side by side, each counted from its lowest. An axis of no bits is left out.
struct KeyLayout {
  std::array<std::uint32_t, 3> lowest;
  std::array<int, 3> bits;

  int total_bits() const { return bits[0] + bits[1] + bits[2]; }
};

KeyLayout layout_for(const GridHeader& header) {
  const auto index_of = [&](double coordinate) {
    return static_cast<std::uint32_t>(quantize(coordinate * (1.0 / header.leaf)).index);
  };
  KeyLayout layout{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    layout.lowest[axis] = index_of(header.summary.min[axis]);
    layout.bits[axis] = std::bit_width(index_of(header.summary.max[axis]) - layout.lowest[axis]);
  }
  return layout;
}

/// Lists the voxels in `order`, or as they lie if that is null.
__global__ void make_pairs(const Voxel* voxels, const std::uint32_t* order, std::size_t count,
                           KeyLayout layout, std::uint64_t* keys, std::uint32_t* positions) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i >= count) return;
  const std::uint32_t position = order != nullptr ? order[i] : static_cast<std::uint32_t>(i);
  std::uint64_t key = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (layout.bits[axis] == 0) continue;
    key = key << layout.bits[axis] | (voxels[position].index[axis] - layout.lowest[axis]);
  }
  keys[i] = key;
  positions[i] = position;
}

__global__ void gather_all(const Voxel* voxels, const std::uint32_t* order, Voxel* sorted,
                           std::size_t count) {
  gather(voxels, order, sorted, count, std::size_t{blockIdx.x} * kThreads + threadIdx.x,
         std::size_t{gridDim.x} * kThreads);
}

}  // namespace

void sort_large(const GridStorage& grid, const GridHeader& header, View<Voxel> sorted,
                StreamRef stream) {
  const std::size_t count = header.voxels;
  Pool pool = grid.pool.share();
  auto keys = pool.allocate<std::uint64_t>(count, stream);
  auto sorted_keys = pool.allocate<std::uint64_t>(count, stream);
  auto positions = pool.allocate<std::uint32_t>(count, stream);
  auto order = pool.allocate<std::uint32_t>(count, stream);
  auto scratch = pool.allocate<std::byte>(sort_pairs_scratch_bytes(pool.device(), count), stream);

  const auto sort_by = [&](const KeyLayout& layout, const std::uint32_t* earlier_order) {
    launch(make_pairs, blocks_for(count, kThreads), kThreads, stream, grid.voxels.data(),
           earlier_order, count, layout, keys.data(), positions.data());
    sort_pairs({keys, positions, sorted_keys, order, scratch, layout.total_bits()}, stream);
  };
  const KeyLayout layout = layout_for(header);
  if (layout.total_bits() <= 64) {
    sort_by(layout, nullptr);
  } else {
    // The sort is stable, so a second one by x and y keeps the order of z.
    sort_by({layout.lowest, {0, 0, layout.bits[2]}}, nullptr);
    sort_by({layout.lowest, {layout.bits[0], layout.bits[1], 0}}, order.data());
  }
  launch(gather_all, blocks_for(count, kThreads), kThreads, stream, grid.voxels.data(),
         order.data(), sorted.data(), count);
  count_download(count * sizeof(Voxel), stream);
}

}  // namespace cistern::detail::cuda
