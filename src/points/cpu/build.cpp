#include "points/cpu/build.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "points/cpu/sort_voxels.hpp"
#include "points/cpu/team.hpp"

namespace cistern::detail::cpu {
namespace {

constexpr std::size_t kVoxelsPerWorker = 2048;

/// What the pass over the points finds besides the sums.
struct Tally {
  std::uint64_t skipped = 0;
  LaneBounds<double> bounds;

  void add(const Tally& other) {
    skipped += other.skipped;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      bounds.include(lane % 3, other.bounds.min[lane], other.bounds.max[lane]);
    }
  }
};

/// Asks for the block after a full one, which then arrives while this one is summed.
void prefetch_next(const PointSource& block) {
  const std::size_t size_bytes = kBlockPoints * block.stride_bytes;
  const std::size_t step = std::max<std::size_t>(block.stride_bytes, 64);
  for (std::size_t at = 0; at < size_bytes; at += step) {
    __builtin_prefetch(block.data + size_bytes + at);
  }
}

/// Calls `visit` with each block of the points from `begin` to `end` of all the clouds in a row.
template <class Visit>
void for_each_block(std::span<const PointSource> clouds, std::size_t begin, std::size_t end,
                    const Visit& visit) {
  std::size_t first = 0;
  for (const PointSource& cloud : clouds) {
    const std::size_t stop = std::min(end, first + cloud.count);
    for (std::size_t at = std::max(begin, first); at < stop; at += kBlockPoints) {
      PointSource block = cloud;
      block.data += (at - first) * cloud.stride_bytes;
      block.count = std::min(kBlockPoints, stop - at);
      if (at + 2 * kBlockPoints <= stop) prefetch_next(block);
      visit(block);
    }
    first += cloud.count;
  }
}

Tally sum_points(const Build& build, std::size_t points, Team team, SharedTable& table) {
  // Long stretches keep a voxel's points with one worker; several each even out the load.
  const std::size_t stretch = std::clamp<std::size_t>(points / (4 * team.size()), 1 << 13, 1 << 17);
  std::atomic<std::size_t> taken = 0;
  std::mutex mutex;
  Tally total;
  team.run([&](std::size_t worker) {
    LocalTable& local = build.locals[worker];
    local.clear();
    Tally tally;
    PointBlock block{};
    const auto add = [&](const PointSource& source) {
      if (!local.has_room_for_block()) {
        table.merge(local, worker);
        local.clear();
      }
      build.kernels.quantize(source, build.rules, block, tally.bounds);
      tally.skipped += source.count - block.size;
      build.kernels.accumulate(block, local);
    };
    while (!table.overflowed()) {
      const std::size_t begin = taken.fetch_add(stretch);
      if (begin >= points) break;
      for_each_block(build.clouds, begin, std::min(begin + stretch, points), add);
    }
    table.merge(local, worker);
    const std::lock_guard lock(mutex);
    total.add(tally);
  });
  return total;
}

VoxelIndex index_of(const std::array<double, 3>& point, const GridRules& rules) {
  const auto index = [&](double value) { return quantize(value * rules.inverse_leaf).index; };
  return {index(point[0]), index(point[1]), index(point[2])};
}

/// Returns how many voxels are kept.
std::size_t write_voxels(const Build& build, std::span<const CellRef> refs, Team team) {
  std::array<std::span<const Voxel>, kMaxWorkers> written;
  team.share(refs.size(), [&](std::size_t worker, std::size_t begin, std::size_t end) {
    Voxel* voxels = build.voxels + begin;
    written[worker] = {
        voxels, build.kernels.finalize(refs.subspan(begin, end - begin), build.shared.cells.data(),
                                       build.rules, voxels)};
  });
  // Voxels whose points coincide leave a gap at the end of their share.
  std::size_t kept = written[0].size();
  for (const std::span<const Voxel> share : std::span(written).subspan(1, team.size() - 1)) {
    Voxel* place = build.voxels + kept;
    if (place != share.data()) std::ranges::copy(share, place);
    kept += share.size();
  }
  return kept;
}

}  // namespace

void Build::operator()() const {
  const std::uint64_t used = count != nullptr ? *count : points;
  if (used > points) {
    return fail(*header, {BuildFaults{}.count_too_large, used, points}, stream_fault);
  }

  const Team team(workers_for(used, locals.size()));
  SharedTable table(shared, used, team.size(), dense_count(rules));
  const Tally tally = sum_points(*this, used, team, table);
  GridSummary summary = {.points = used, .skipped = tally.skipped, .occupied = table.occupied()};
  if (table.overflowed() || summary.occupied > voxel_limit) {
    return fail(*header, {BuildFaults{}.too_many_voxels, 0, voxel_limit}, stream_fault);
  }

  for (std::size_t axis = 0; axis < 3 && summary.occupied > 0; ++axis) {
    // Adding zero makes a negative zero positive.
    summary.min[axis] = tally.bounds.min[axis] + 0.0;
    summary.max[axis] = tally.bounds.max[axis] + 0.0;
  }
  summary.sparse = rules.min_points > 1 ? summary.occupied - table.dense().size() : 0;
  const std::span<const CellRef> sorted = sort_voxels(
      table.dense(), spare_refs, index_of(summary.min, rules), index_of(summary.max, rules), team);
  summary.voxels = write_voxels(*this, sorted, team.first(sorted.size() / kVoxelsPerWorker));
  *header = {
      .voxels = static_cast<std::uint32_t>(summary.voxels), .leaf = rules.leaf, .summary = summary};
}

}  // namespace cistern::detail::cpu
