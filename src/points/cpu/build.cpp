#include "points/cpu/build.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "points/cpu/sort_voxels.hpp"
#include "points/cpu/summer.hpp"
#include "points/cpu/team.hpp"

namespace cistern::detail::cpu {
namespace {

constexpr std::size_t kVoxelsPerWorker = 2048;

/// Adds the points from `begin` to `end` of all the clouds in a row.
void add_stretch(std::span<const PointSource> clouds, std::size_t begin, std::size_t end,
                 Summer& summer) {
  std::size_t first = 0;
  for (const PointSource& cloud : clouds) {
    const std::size_t start = std::max(begin, first);
    const std::size_t stop = std::min(end, first + cloud.count);
    if (start < stop) summer.add(cloud.slice(start - first, stop - start));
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
    Summer summer(build.kernels, build.rules, build.locals[worker], table, worker);
    while (!table.overflowed()) {
      const std::size_t begin = taken.fetch_add(stretch);
      if (begin >= points) break;
      add_stretch(build.clouds, begin, std::min(begin + stretch, points), summer);
    }
    const Tally& tally = summer.finish();
    const std::lock_guard lock(mutex);
    total.add(tally);
  });
  return total;
}

VoxelIndex index_of(const std::array<double, 3>& point, const GridRules& rules) {
  const auto index = [&](double value) { return quantize(value, rules).index; };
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
  SharedTable table(shared, used, team.size(), dense_count(rules), rules);
  GridSummary summary = sum_points(*this, used, team, table).summary();
  summary.occupied = table.occupied();
  if (table.saturated()) return fail(*header, {BuildFaults{}.too_far}, stream_fault);
  if (table.overflowed() || summary.occupied > voxel_limit) {
    return fail(*header, {BuildFaults{}.too_many_voxels, 0, voxel_limit}, stream_fault);
  }

  summary.sparse = rules.min_points > 1 ? summary.occupied - table.dense().size() : 0;
  const std::span<const CellRef> sorted = sort_voxels(
      table.dense(), spare_refs, index_of(summary.min, rules), index_of(summary.max, rules), team);
  summary.voxels = write_voxels(*this, sorted, team.first(sorted.size() / kVoxelsPerWorker));
  *header = {.voxels = static_cast<std::uint32_t>(summary.voxels),
             .convention = static_cast<std::uint32_t>(rules.convention),
             .leaf = rules.leaf,
             .summary = summary};
}

}  // namespace cistern::detail::cpu
