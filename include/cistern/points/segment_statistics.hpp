#pragma once

#include <cstddef>
#include <cstdint>

#include "cistern/core/stream.hpp"
#include "cistern/memory/any_view.hpp"
#include "cistern/points/voxel.hpp"
#include "cistern/points/voxel_grid_options.hpp"

namespace cistern {

struct SegmentStatisticsArgs {
  AnyView points;
  View<const std::uint32_t> sorted_indices;  ///< Into `points`, grouped by segment.
  View<const std::uint32_t> starts;          ///< As `detect_segments` wrote them.
  View<const std::uint32_t> segment_count;   ///< One element, read when the work runs.
  View<Voxel> voxels;                        ///< Room for the voxels that are kept.
  View<std::uint32_t> voxel_count;           ///< One element.
  View<std::byte> scratch;                   ///< At least `segment_statistics_scratch_bytes`.
  VoxelGridOptions options;                  ///< With the codes' leaf. No convention or range.
};

/// The scratch that `segment_statistics` needs on `device` if `starts` has room for up to
/// `max_segments`, which is one less than its size.
std::size_t segment_statistics_scratch_bytes(Device device, std::size_t max_segments);

/// Recordable. Writes, in the order of their segments, the voxels that `VoxelGridBuilder` would
/// keep, with the same bytes. Too little room in `voxels`, more segments than `max_voxels`, or
/// segments that do not fit the points, are a fault of the stream and leave a count of zero.
void segment_statistics(const SegmentStatisticsArgs& args, StreamRef stream);

}  // namespace cistern
