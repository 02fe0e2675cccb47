#pragma once

#include <array>
#include <cstdint>

#include "cistern/core/stream.hpp"
#include "cistern/memory/any_view.hpp"

namespace cistern {

/// Codes cover this many voxels along each axis.
inline constexpr std::int32_t kMortonSpan = 1 << 21;

/// The code of a point that has no voxel. It sorts last and belongs to no segment.
inline constexpr std::uint64_t kNoCode = ~std::uint64_t{0};

struct MortonCodesArgs {
  AnyView points;               ///< In any layout that `VoxelGridBuilder` takes.
  View<std::uint64_t> codes;    ///< One for each point.
  View<std::uint32_t> indices;  ///< One for each point; they become 0, 1, 2 and so on.
  double leaf = 1.0;

  /// The index of the voxel with code 0, which is the lowest on every axis.
  std::array<std::int32_t, 3> origin = {-kMortonSpan / 2, -kMortonSpan / 2, -kMortonSpan / 2};

  /// Optional. One element, read when the work runs: points past this many get `kNoCode`.
  View<const std::uint32_t> count;
};

/// Recordable. Interleaves the bits of each point's voxel index less the origin, x lowest. A point
/// that is not finite, or whose index does not fit 32 bits, gets `kNoCode`. So does one outside
/// the span, but that is also a fault of the stream, as is a count above the number of points.
void morton_codes(const MortonCodesArgs& args, StreamRef stream);

}  // namespace cistern
