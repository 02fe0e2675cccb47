#pragma once

#include <cstddef>
#include <cstdint>

#include "cistern/points/voxel.hpp"

namespace cistern::detail::cuda {

/// `to[i] = from[order[i]]` for each `i` below `count`, shared among `threads`. A warp writes
/// whole, aligned lines, which is what lets the bus run at its full rate.
template <class Position>
__device__ void gather(const Voxel* from, const Position* order, Voxel* to, std::size_t count,
                       std::size_t thread, std::size_t threads) {
  using Unit = std::uint64_t;
  constexpr std::size_t kUnitsPerVoxel = sizeof(Voxel) / sizeof(Unit);
  constexpr std::size_t kLineBytes = 128;
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(to) % kLineBytes / sizeof(Unit);
  for (std::size_t i = thread; i < lead + count * kUnitsPerVoxel; i += threads) {
    if (i < lead) continue;
    const std::size_t unit = i - lead;
    const auto* voxel = reinterpret_cast<const Unit*>(from + order[unit / kUnitsPerVoxel]);
    reinterpret_cast<Unit*>(to)[unit] = voxel[unit % kUnitsPerVoxel];
  }
}

}  // namespace cistern::detail::cuda
