#include "points/primitives/cuda/primitives.hpp"
#include "points/primitives/cuda/select.cuh"
#include "points/primitives/segments_job.hpp"

namespace cistern::detail {
namespace {

using namespace primitive;

struct Boundaries {
  SegmentsJob job;
  bool* descends;

  __device__ std::size_t size() const { return job.positions(); }

  __device__ bool chosen(std::size_t position) const {
    if (job.descends(position)) *descends = true;
    return job.is_boundary(position);
  }

  __device__ void place(std::size_t position, bool boundary, std::size_t earlier) const {
    job.place(position, boundary, earlier);
  }

  __device__ void finish(std::size_t boundaries) const { job.finish(boundaries, !*descends); }
};

}  // namespace

std::size_t CudaPrimitives::segments_scratch_bytes() const {
  return Scratch::bytes_for<bool>(1) + kSelectScratchBytes;
}

void CudaPrimitives::detect_segments(const SegmentsJob& job, Scratch scratch,
                                     StreamRef stream) const {
  const cuda::DeviceScope scope(stream.device());
  const Boundaries boundaries = {job, scratch.take<bool>(1)};
  clear(boundaries.descends, stream);
  select_in_order(boundaries, job.positions(), scratch, stream);
}

}  // namespace cistern::detail
