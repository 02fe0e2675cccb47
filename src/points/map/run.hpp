#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cistern/points/voxel_grid.hpp"
#include "points/cpu/sums.hpp"
#include "points/cpu/team.hpp"

namespace cistern::detail {

using cpu::Cell;

/// The sums of some points: one cell for each voxel that they occupy, sorted by index.
struct Run {
  GridSummary summary;  ///< Its numbers of voxels mean nothing.
  Buffer<Cell> cells;

  std::span<const Cell> span() const { return cells.span(); }
  Run share() const { return {summary, cells.share()}; }
};

/// The next cells of a sorted list, valid until the next call. None at its end.
using CellFeed = std::function<std::span<const Cell>()>;

/// Uninitialised.
Buffer<Cell> allocate_cells(std::size_t count);

inline std::uint64_t used_points(const GridSummary& summary) {
  return summary.points - summary.skipped - summary.out_of_range;
}

/// Makes `total` count and bound the points of `part` too.
void add_points(GridSummary& total, const GridSummary& part);

/// The cells that `refs` name, in order. It shuffles `refs`.
Buffer<Cell> sort_cells(const Cell* cells, std::span<cpu::CellRef> refs, cpu::Team team);

/// Blocking. Brings a GPU's cells through each worker's pinned `spare`, on several threads, since
/// touching new host memory takes longer than the copy.
Buffer<Cell> download_cells(View<const Cell> cells, std::span<Buffer<std::byte>> spare,
                            cpu::Team team, StreamRef stream);

/// Runs on their way to being one. Each is over twice as long as the next, so merging costs little
/// for each cell, and together they hold less than twice the voxels.
class RunStack {
 public:
  /// Throws `CapacityExceeded` if a voxel's sums outgrow a cell.
  void push(Run run);

  /// The merged whole, which leaves the stack empty.
  Run collapse();

  /// At least this many voxels are occupied.
  std::size_t longest() const { return runs_.empty() ? 0 : runs_.front().cells.size(); }

 private:
  void merge_last_two();

  std::vector<Run> runs_;
};

}  // namespace cistern::detail
