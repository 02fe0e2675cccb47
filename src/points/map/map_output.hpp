#pragma once

#include <filesystem>
#include <iosfwd>
#include <vector>

#include "points/cpu/kernels.hpp"
#include "points/io/write/voxel_feed.hpp"
#include "points/map/run.hpp"

namespace cistern::detail {

/// Turns cells into kept voxels, a batch at a time.
class Finalizer {
 public:
  static constexpr std::size_t kBatchCells = 512;

  explicit Finalizer(const VoxelGridOptions& options)
      : rules_(options), refs_(kBatchCells), voxels_(kBatchCells) {}

  /// Takes a batch off the front of `cells`. Its voxels are valid until the next call.
  std::span<const Voxel> take(std::span<const Cell>& cells);

  /// Whether `take` would give its voxel, in a fraction of the time.
  bool keeps(const Cell& cell) const;

 private:
  cpu::Kernels kernels_ = cpu::choose_kernels();
  GridRules rules_;
  std::vector<cpu::CellRef> refs_;
  std::vector<Voxel> voxels_;
};

/// A whole map, whose cells pass by once.
struct MapFeed {
  VoxelGridOptions options;
  GridSummary summary;
  io::GridExtent extent;
  CellFeed next;
};

/// See `VoxelMap::write`.
void write_map(const MapFeed& map, const std::filesystem::path& path);
void write_map_csv(const MapFeed& map, std::ostream& out);

}  // namespace cistern::detail
