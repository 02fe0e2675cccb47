#include "points/primitives/cpu/primitives.hpp"

#include "points/primitives/morton_job.hpp"
#include "points/primitives/segments_job.hpp"
#include "points/primitives/statistics_job.hpp"

namespace cistern::detail {
namespace {

void encode_points(const MortonJob& job) {
  const std::size_t in_use = job.points_in_use();
  bool all_inside = true;
  for (std::size_t point = 0; point < job.source.count; ++point) {
    if (!job.encode(point, point < in_use)) all_inside = false;
  }
  job.finish(all_inside);
}

void find_boundaries(const SegmentsJob& job) {
  std::size_t boundaries = 0;
  bool ascending = true;
  for (std::size_t position = 0; position < job.positions(); ++position) {
    if (job.descends(position)) ascending = false;
    const bool boundary = job.is_boundary(position);
    job.place(position, boundary, boundaries);
    if (boundary) ++boundaries;
  }
  job.finish(boundaries, ascending);
}

void describe_segments(const StatisticsJob& job) {
  const std::size_t segments = job.segments();
  std::size_t kept = 0;
  std::size_t segment = 0;
  for (; segment < segments && job.is_run(segment); ++segment) {
    VoxelSums sums;
    if (!job.add_points(segment, job.starts[segment], job.starts[segment + 1], sums)) break;
    Voxel voxel;
    if (job.has_min_points(segment) && job.describe(segment, sums, voxel)) job.place(voxel, kept++);
  }
  job.finish(kept, segment == segments);
}

}  // namespace

void CpuPrimitives::morton_codes(const MortonJob& job, StreamRef stream) const {
  stream.submit([job] { encode_points(job); });
}

std::size_t CpuPrimitives::segments_scratch_bytes() const { return 0; }

void CpuPrimitives::detect_segments(const SegmentsJob& job, Scratch /*scratch*/,
                                    StreamRef stream) const {
  stream.submit([job] { find_boundaries(job); });
}

std::size_t CpuPrimitives::statistics_scratch_bytes(std::size_t /*max_segments*/) const {
  return 0;
}

void CpuPrimitives::segment_statistics(const StatisticsJob& job, Scratch /*scratch*/,
                                       StreamRef stream) const {
  stream.submit([job] { describe_segments(job); });
}

const Primitives& cpu_primitives() {
  static const CpuPrimitives primitives;
  return primitives;
}

}  // namespace cistern::detail
