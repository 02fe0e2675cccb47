#pragma once

#include "points/primitives/primitives.hpp"

namespace cistern::detail {

class CpuPrimitives final : public Primitives {
 public:
  void morton_codes(const MortonJob& job, StreamRef stream) const override;

  std::size_t sort_scratch_bytes(Device device, std::size_t count) const override;
  void sort_pairs(const SortPairsArgs& args, StreamRef stream) const override;

  std::size_t segments_scratch_bytes() const override;
  void detect_segments(const SegmentsJob& job, Scratch scratch, StreamRef stream) const override;

  std::size_t statistics_scratch_bytes(std::size_t max_segments) const override;
  void segment_statistics(const StatisticsJob& job, Scratch scratch,
                          StreamRef stream) const override;
};

}  // namespace cistern::detail
