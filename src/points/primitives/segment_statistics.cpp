#include "cistern/points/segment_statistics.hpp"

#include <algorithm>

#include "core/stream_state.hpp"
#include "points/primitives/arguments.hpp"
#include "points/primitives/primitives.hpp"
#include "points/primitives/statistics_job.hpp"

namespace cistern {
namespace {

constexpr detail::ArgumentCheck kStatisticsCheck("segment_statistics");

}  // namespace

std::size_t segment_statistics_scratch_bytes(Device device, std::size_t max_segments) {
  kStatisticsCheck.length(max_segments);
  return detail::primitives_of(device).statistics_scratch_bytes(max_segments);
}

void segment_statistics(const SegmentStatisticsArgs& args, StreamRef stream) {
  validate(args.options);
  const Device device = stream.device();
  const detail::PointSource source = detail::point_source(args.points, "segment_statistics");
  const detail::GridRules rules(args.options);
  if (rules.in_float || rules.range.limited()) {
    throw InvalidArgument(
        "segment_statistics: Morton codes know no other convention and no range; ",
        "use a VoxelGridBuilder for those");
  }
  const std::size_t room = kStatisticsCheck.segment_room(args.starts);
  const detail::Argument segment_count("segment_count", args.segment_count);
  const detail::Argument voxel_count("voxel_count", args.voxel_count);
  kStatisticsCheck.length(args.sorted_indices.size());
  kStatisticsCheck.one_element(segment_count);
  kStatisticsCheck.one_element(voxel_count);
  kStatisticsCheck.scratch(args.scratch, segment_statistics_scratch_bytes(device, room), device);
  kStatisticsCheck.use({{"points", args.points.bytes()},
                        {"sorted_indices", args.sorted_indices},
                        {"starts", args.starts},
                        segment_count},
                       {{"voxels", args.voxels}, voxel_count, {"scratch", args.scratch}}, stream);

  const std::size_t max_voxels = args.options.max_voxels;
  const detail::StatisticsJob job = {
      .source = source,
      .indices = args.sorted_indices.data(),
      .index_count = args.sorted_indices.size(),
      .starts = args.starts.data(),
      .segment_count = args.segment_count.data(),
      .segment_limit = max_voxels == 0 ? room : std::min(room, max_voxels),
      .rules = rules,
      .voxels = args.voxels.data(),
      .voxel_room = args.voxels.size(),
      .voxel_count = args.voxel_count.data(),
      .fault = detail::StreamState::of(stream).fault_slot()};
  detail::primitives_of(device).segment_statistics(job, detail::Scratch(args.scratch), stream);
}

}  // namespace cistern
