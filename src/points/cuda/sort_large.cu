// A radix sort of keys that hold only as many bits as the grid's bounds need.

#include <algorithm>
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

KeyLayout layout_for(const GridSummary& bounds, const IndexRule& rule) {
  const auto index_of = [&](double coordinate) {
    return static_cast<std::uint32_t>(quantize(coordinate, rule).index);
  };
  KeyLayout layout{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    layout.lowest[axis] = index_of(bounds.min[axis]);
    layout.bits[axis] = std::bit_width(index_of(bounds.max[axis]) - layout.lowest[axis]);
  }
  return layout;
}

/// Lists the indices in `order`, or as they lie if that is null.
__global__ void make_pairs(IndexList indices, const std::uint32_t* order, KeyLayout layout,
                           std::uint64_t* keys, std::uint32_t* positions) {
  const std::size_t i = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i >= indices.count) return;
  const std::uint32_t position = order != nullptr ? order[i] : static_cast<std::uint32_t>(i);
  const auto* index =
      reinterpret_cast<const std::int32_t*>(indices.first + position * indices.stride_bytes);
  std::uint64_t key = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (layout.bits[axis] == 0) continue;
    key = key << layout.bits[axis] | (index[axis] - layout.lowest[axis]);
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

Buffer<std::uint32_t> sorted_order(const IndexList& indices, const GridSummary& bounds,
                                   const IndexRule& rule, Pool& pool, StreamRef stream) {
  const std::size_t count = indices.count;
  auto keys = pool.allocate<std::uint64_t>(count, stream);
  auto sorted_keys = pool.allocate<std::uint64_t>(count, stream);
  auto positions = pool.allocate<std::uint32_t>(count, stream);
  auto order = pool.allocate<std::uint32_t>(count, stream);
  auto scratch = pool.allocate<std::byte>(sort_pairs_scratch_bytes(pool.device(), count), stream);

  const auto sort_by = [&](const KeyLayout& layout, const std::uint32_t* earlier_order) {
    launch(make_pairs, blocks_for(count, kThreads), kThreads, stream, indices, earlier_order,
           layout, keys.data(), positions.data());
    sort_pairs({keys, positions, sorted_keys, order, scratch, std::max(layout.total_bits(), 1)},
               stream);
  };
  const KeyLayout layout = layout_for(bounds, rule);
  if (layout.total_bits() <= 64) {
    sort_by(layout, nullptr);
  } else {
    // The sort is stable, so a second one by x and y keeps the order of z.
    sort_by({layout.lowest, {0, 0, layout.bits[2]}}, nullptr);
    sort_by({layout.lowest, {layout.bits[0], layout.bits[1], 0}}, order.data());
  }
  return order;
}

Buffer<std::uint32_t> sorted_order(const GridStorage& grid, const GridHeader& header,
                                   StreamRef stream) {
  Pool pool = grid.pool.share();
  return sorted_order({grid.voxels.view().bytes().data(), sizeof(Voxel), header.voxels},
                      header.summary, {header.leaf, static_cast<Convention>(header.convention)},
                      pool, stream);
}

void sort_large(const GridStorage& grid, const GridHeader& header, View<Voxel> sorted,
                StreamRef stream) {
  const std::size_t count = header.voxels;
  const Buffer<std::uint32_t> order = sorted_order(grid, header, stream);
  launch(gather_all, blocks_for(count, kThreads), kThreads, stream, grid.voxels.data(),
         order.data(), sorted.data(), count);
  count_download(count * sizeof(Voxel), stream);
}

}  // namespace cistern::detail::cuda
