#include "points/map/run.hpp"

#include <algorithm>
#include <mutex>

#include "cistern/memory/copy.hpp"
#include "points/cpu/sort_voxels.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail {
namespace {

/// Calls `visit(a, b)` for each index in either list, in order. One of the two may be null.
template <class Visit>
void zip_cells(std::span<const Cell> a, std::span<const Cell> b, const Visit& visit) {
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const bool from_a = i < a.size() && (j == b.size() || a[i].index <= b[j].index);
    const bool from_b = j < b.size() && (i == a.size() || b[j].index <= a[i].index);
    visit(from_a ? &a[i] : nullptr, from_b ? &b[j] : nullptr);
    i += from_a ? 1 : 0;
    j += from_b ? 1 : 0;
  }
}

void add_cell(Cell& cell, const Cell& other) {
  VoxelSums sums = cell.sums();
  sums.add(other.sums());
  if (cell.assign(sums)) return;
  if (sums.count == cell.count) throw CapacityExceeded(BuildFaults{}.too_far);
  throw CapacityExceeded("map: voxel (", cell.index[0], ", ", cell.index[1], ", ", cell.index[2],
                         ") has ", sums.count, " points, more than the limit of ", UINT32_MAX,
                         "; lower the leaf, or drop no-return points with min_range");
}

Buffer<Cell> merge_cells(std::span<const Cell> a, std::span<const Cell> b) {
  std::size_t count = 0;
  zip_cells(a, b, [&](const Cell*, const Cell*) { ++count; });
  Buffer<Cell> merged = allocate_cells(count);
  Cell* next = merged.data();
  zip_cells(a, b, [&](const Cell* from_a, const Cell* from_b) {
    *next = from_a != nullptr ? *from_a : *from_b;
    if (from_a != nullptr && from_b != nullptr) add_cell(*next, *from_b);
    ++next;
  });
  return merged;
}

}  // namespace

Buffer<Cell> allocate_cells(std::size_t count) { return {Location::host(), count}; }

void add_points(GridSummary& total, const GridSummary& part) {
  const bool first = used_points(total) == 0;
  for (std::size_t axis = 0; axis < 3 && used_points(part) != 0; ++axis) {
    total.min[axis] = first ? part.min[axis] : std::min(total.min[axis], part.min[axis]);
    total.max[axis] = first ? part.max[axis] : std::max(total.max[axis], part.max[axis]);
  }
  total.points += part.points;
  total.skipped += part.skipped;
  total.out_of_range += part.out_of_range;
}

Buffer<Cell> sort_cells(const Cell* cells, std::span<cpu::CellRef> refs, cpu::Team team) {
  if (refs.empty()) return {};
  cpu::VoxelIndex low = refs[0].index;
  cpu::VoxelIndex high = low;
  for (const cpu::CellRef& ref : refs) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], ref.index[axis]);
      high[axis] = std::max(high[axis], ref.index[axis]);
    }
  }
  Buffer<cpu::CellRef> spare(Location::host(), refs.size());
  const std::span<const cpu::CellRef> order = cpu::sort_voxels(refs, spare.data(), low, high, team);
  Buffer<Cell> sorted = allocate_cells(order.size());
  Cell* const to = sorted.data();
  team.share(order.size(), [&](std::size_t, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      cells[order[std::min(i + 16, end - 1)].cell].prefetch();
      to[i] = cells[order[i].cell];
    }
  });
  return sorted;
}

Buffer<Cell> download_cells(View<const Cell> cells, std::span<Buffer<std::byte>> spare,
                            cpu::Team team, StreamRef stream) {
  Buffer<Cell> result = allocate_cells(cells.size());
  const View<const std::byte> from = cells.bytes();
  std::byte* const to = result.view().bytes().data();
  std::mutex queue;
  team.run_guarded([&](std::size_t worker, const std::atomic<bool>& /*failed*/) {
    const std::size_t piece_bytes = spare[worker].size();
    const std::size_t end = from.size() * (worker + 1) / team.size();
    for (std::size_t at = from.size() * worker / team.size(); at < end; at += piece_bytes) {
      const View<std::byte> piece = spare[worker].view().slice(0, std::min(piece_bytes, end - at));
      std::unique_lock lock(queue);
      copy(from.slice(at, piece.size()), piece, stream);
      const Event arrived = stream.mark();
      lock.unlock();
      arrived.wait();
      std::ranges::copy(piece.span(), to + at);
    }
  });
  return result;
}

void RunStack::push(Run run) {
  runs_.push_back(std::move(run));
  while (runs_.size() > 1 && runs_.end()[-2].cells.size() <= 2 * runs_.back().cells.size()) {
    merge_last_two();
  }
}

Run RunStack::collapse() {
  while (runs_.size() > 1) merge_last_two();
  Run whole = runs_.empty() ? Run() : std::move(runs_.back());
  runs_.clear();
  return whole;
}

void RunStack::merge_last_two() {
  Run& kept = runs_.end()[-2];
  Run& last = runs_.back();
  if (kept.cells.empty()) {
    kept.cells = std::move(last.cells);
  } else if (!last.cells.empty()) {
    kept.cells = merge_cells(kept.span(), last.span());
  }
  add_points(kept.summary, last.summary);
  runs_.pop_back();
}

}  // namespace cistern::detail
