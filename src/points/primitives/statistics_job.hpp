#pragma once

#include "core/fault.hpp"
#include "points/finalize.hpp"
#include "points/locate.hpp"

namespace cistern::detail {

/// One call of `segment_statistics`, as both backends run it. The segments are the caller's data
/// and out of the host's sight, so each number in them is tested before it serves as an index.
struct StatisticsJob {
  PointSource source;
  const std::uint32_t* indices;
  std::size_t index_count;
  const std::uint32_t* starts;
  const std::uint32_t* segment_count;
  std::size_t segment_limit;
  GridRules rules;
  Voxel* voxels;
  std::size_t voxel_room;
  std::uint32_t* voxel_count;

  Fault* fault;
  const char* limit_message =
      "segment_statistics: there are {value} segments, but starts and max_voxels allow {limit}; "
      "raise whichever is lower";
  const char* mismatch_message =
      "segment_statistics: a segment is not the points of one voxel; give every stage the "
      "same points and leaf, and pass on the lists that they wrote";
  const char* room_message =
      "segment_statistics: {value} voxels are kept, but voxels has room for {limit}; enlarge it";

  /// The segments to work on: none, if there are too many.
  CISTERN_HOST_DEVICE std::size_t segments() const {
    return *segment_count <= segment_limit ? *segment_count : 0;
  }

  /// The functions below that take a segment require this of it.
  CISTERN_HOST_DEVICE bool is_run(std::size_t segment) const {
    return starts[segment] < starts[segment + 1] && starts[segment + 1] <= index_count;
  }

  CISTERN_HOST_DEVICE bool has_min_points(std::size_t segment) const {
    return starts[segment + 1] - starts[segment] >= rules.min_points;
  }

  CISTERN_HOST_DEVICE Located point_at(std::size_t position) const {
    const std::uint32_t point = indices[position];
    return point < source.count ? locate(source, point, rules.inverse_leaf) : Located{};
  }

  /// Adds the positions from `begin` up to `end` of a segment to `sums`. False if a point there
  /// is not in the voxel of the segment's first, or if that voxel goes on past the segment's end.
  CISTERN_HOST_DEVICE bool add_points(std::size_t segment, std::size_t begin, std::size_t end,
                                      VoxelSums& sums) const {
    const Located first = point_at(starts[segment]);
    const auto in_voxel = [&](const Located& point) {
      return point.valid && point.index[0] == first.index[0] && point.index[1] == first.index[1] &&
             point.index[2] == first.index[2];
    };
    bool together = true;
    for (std::size_t position = begin; position < end; ++position) {
      const Located point = point_at(position);
      together = together && in_voxel(point);
      sums.add(point.offset[0], point.offset[1], point.offset[2]);
    }
    const bool meets_next =
        end == starts[segment + 1] && segment + 1 < segments() && end < index_count;
    return together && !(meets_next && has_min_points(segment) && in_voxel(point_at(end)));
  }

  /// Fills `voxel` from the sums of a whole segment, and says whether it is kept.
  CISTERN_HOST_DEVICE bool describe(std::size_t segment, const VoxelSums& sums,
                                    Voxel& voxel) const {
    return finalize(point_at(starts[segment]).index, to_moments(sums), rules, voxel);
  }

  /// `earlier` is the number of kept voxels before this one.
  CISTERN_HOST_DEVICE void place(const Voxel& voxel, std::size_t earlier) const {
    if (earlier < voxel_room) voxels[earlier] = voxel;
  }

  CISTERN_HOST_DEVICE void finish(std::size_t kept, bool consistent) const {
    *voxel_count = 0;
    if (*segment_count > segment_limit) {
      raise(fault, {limit_message, *segment_count, segment_limit});
    } else if (!consistent) {
      raise(fault, Fault::invalid_data(mismatch_message));
    } else if (kept > voxel_room) {
      raise(fault, {room_message, kept, voxel_room});
    } else {
      *voxel_count = static_cast<std::uint32_t>(kept);
    }
  }
};

}  // namespace cistern::detail
