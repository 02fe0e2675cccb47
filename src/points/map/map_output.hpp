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
  static constexpr std::size_t kBatchCells = 4096;

  explicit Finalizer(const VoxelGridOptions& options)
      : rules_(options), refs_(kBatchCells), voxels_(kBatchCells) {}

  /// Takes a batch off the front of `cells`. Its voxels are valid until the next call.
  std::span<const Voxel> take(std::span<const Cell>& cells);

  /// Of all the cells taken, those with fewer than `min_points`.
  std::uint64_t sparse() const { return sparse_; }

 private:
  cpu::Kernels kernels_ = cpu::choose_kernels();
  GridRules rules_;
  std::vector<cpu::CellRef> refs_;
  std::vector<Voxel> voxels_;
  std::uint64_t sparse_ = 0;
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
