#pragma once

#include <cstdint>
#include <vector>

#include "cistern/points/voxel.hpp"
#include "gpu/staged.hpp"

namespace cistern::bench {

enum class Transfers {
  Six,  ///< Each stage's result goes to the host and comes back for the next.
  Two,  ///< Nothing leaves the device between the stages.
};

/// The baseline: Morton codes, sort, segments and statistics, with all memory allocated up front.
class SortPipeline {
 public:
  SortPipeline(StagedCloud& cloud, Placement placement, std::size_t max_segments, StreamRef stream);

  /// Blocking. Leaves the voxels in Morton order; unlike the builder, it does not sort them again.
  void run(Transfers transfers);

  /// Blocking. The voxels of the last run, sorted as the builder's are.
  std::vector<Voxel> sorted_voxels();

 private:
  void encode();
  void sort();
  void detect();
  void describe();

  void bounce_pairs(Staged<std::uint64_t>& codes, Staged<std::uint32_t>& indices);
  void bounce_segments();
  std::uint32_t read(Staged<std::uint32_t>& count);
  std::uint32_t download_voxels();

  StagedCloud& cloud_;
  Placement placement_;
  StreamRef stream_;
  Device device_ = stream_.device();
  Staged<std::uint64_t> codes_{device_, cloud_.size()};
  Staged<std::uint32_t> indices_{device_, cloud_.size()};
  Staged<std::uint64_t> sorted_codes_{device_, cloud_.size()};
  Staged<std::uint32_t> sorted_indices_{device_, cloud_.size()};
  Staged<std::uint32_t> segment_count_{device_, 1};
  Staged<std::uint32_t> voxel_count_{device_, 1};
  Staged<std::uint32_t> starts_;
  Staged<Voxel> voxels_;
  Buffer<std::byte> scratch_;
};

}  // namespace cistern::bench
