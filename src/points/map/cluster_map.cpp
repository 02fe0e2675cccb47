#include "cistern/points/cluster_map.hpp"

#include <fmt/core.h>

#include <thread>

#include "cluster/agreement.hpp"
#include "points/map/accumulator.hpp"
#include "points/map/cgrid.hpp"
#include "points/map/exchange.hpp"
#include "points/map/file_feed.hpp"
#include "points/map/map_state.hpp"

namespace cistern {
namespace detail {
namespace {

/// A rank passes its sums on when it has this many voxels, or half as many as it owns. So it never
/// gathers the whole map, even if its own files cover all of it.
constexpr std::size_t kLeastRankRoom = std::size_t{1} << 17;

void require_same_job(const Cluster& cluster, const Inputs& inputs, const VoxelGridOptions& o) {
  RunningChecksum digest;
  digest.add(fmt::format("{} {} {} {} {} {} {} {}", o.leaf, o.min_points, o.min_eigenvalue_ratio,
                         o.max_voxels, name(o.convention), o.min_range, o.max_range,
                         inputs.maps.size()));
  for (const PointFile& file : inputs.clouds) {
    digest.add(fmt::format("{} {}\n", file.path.filename().string(), file.size_bytes.value_or(0)));
  }
  const std::vector<std::uint64_t> digests = cluster.all_gather(digest.value());
  const auto other = std::ranges::adjacent_find(digests, std::not_equal_to());
  if (other == digests.end()) return;
  throw InvalidArgument("map: rank ", other - digests.begin() + 1, " has other files or options ",
                        "than rank 0; give all ranks the same, on a file system that they share");
}

/// What a rank tells the others after each turn of reading.
struct Turn {
  bool ended = false;
  bool sends = false;
  std::uint64_t points = 0;
  double read_bytes = 0;
  double total_bytes = 0;
};

Turn sum_of(const std::vector<Turn>& turns) {
  Turn all = {.ended = true};
  for (const Turn& turn : turns) {
    all = {all.ended && turn.ended, all.sends || turn.sends, all.points + turn.points,
           all.read_bytes + turn.read_bytes, all.total_bytes + turn.total_bytes};
  }
  return all;
}

/// Each point is counted in the summary of the rank that read it.
class ShareBuilder {
 public:
  ShareBuilder(const Cluster& cluster, const VoxelGridOptions& options)
      : cluster_(cluster), options_(options) {}

  /// Not collective.
  void add_stored(const std::filesystem::path& path) {
    Run run = read_cgrid(path, options_, [&](const cpu::VoxelIndex& index) {
      return owner_of(index, cluster_.size()) == cluster_.rank();
    });
    if (cluster_.rank() != 0) run.summary = {};
    runs_.push(std::move(run));
  }

  void add_clouds(FileFeed& feed, Accumulator& accumulator, const OnProgress& on_progress) {
    for (bool ended = false, all_ended = false; !all_ended;) {
      Run sums;
      together(cluster_, [&] {
        if (ended) return;
        ended = accumulator.pump(feed, std::max(kLeastRankRoom, runs_.longest() / 2));
        if (ended || accumulator.full()) sums = accumulator.drain();
      });
      const Turn all =
          sum_of(cluster_.all_gather(Turn{ended, !sums.cells.empty(), accumulator.points(),
                                          feed.read_bytes(), feed.total_bytes()}));
      all_ended = all.ended;
      std::vector<Buffer<Cell>> lists;
      if (all.sends) lists = send_to_owners(cluster_, sums.span());
      sums.cells = {};
      together(cluster_, [&] {
        runs_.push(std::move(sums));
        for (Buffer<Cell>& list : lists) runs_.push({.cells = std::move(list)});
        require_voxel_limit(runs_.longest(), options_);
        if (!on_progress) return;
        on_progress({all.points, all.ended ? 1 : fraction(all.read_bytes, all.total_bytes)});
      });
    }
  }

  VoxelMap finish() {
    std::optional<VoxelMap> share;
    together(cluster_, [&] { share = MapState::make(options_, runs_.collapse()); });
    return share.value();
  }

 private:
  const Cluster& cluster_;
  const VoxelGridOptions& options_;
  RunStack runs_;
};

VoxelMap build_share(const Cluster& cluster, std::span<const std::filesystem::path> paths,
                     Device device, VoxelGridOptions options, const OnProgress& on_progress) {
  if (cluster.size() == 1) {
    VoxelMapBuilder builder(device, options);
    builder.add_files(paths, on_progress);
    return builder.finish();
  }
  if (options.threads == 0) {  // The ranks of a host share its cores.
    const std::size_t cores = std::thread::hardware_concurrency() / cluster.local_size();
    options.threads = static_cast<int>(std::clamp<std::size_t>(cores, 1, cpu::thread_count(0)));
  }
  Inputs inputs;
  std::optional<Accumulator> accumulator;
  ShareBuilder builder(cluster, options);
  together(cluster, [&] {
    validate(options);
    inputs = sort_inputs(paths, options);
    accumulator.emplace(device, options);
    for (const std::filesystem::path& map : inputs.maps) builder.add_stored(map);
  });
  require_same_job(cluster, inputs, options);
  FileFeed feed(inputs.clouds, cluster.rank(), cluster.size());
  builder.add_clouds(feed, accumulator.value(), on_progress);
  return builder.finish();
}

void write_at_root(const Cluster& cluster, const VoxelMap& share, const GridSummary& summary,
                   const std::function<void(const MapFeed&)>& write) {
  const MapState& own = MapState::of(share);
  io::GridExtent extent;
  for (const io::GridExtent& part : cluster.all_gather(own.extent)) extent.include(part);
  OrderedGather gather(cluster, own.run.span());
  std::exception_ptr failure;
  try {
    if (cluster.rank() == 0) write({own.options, summary, extent, [&] { return gather.next(); }});
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  gather.finish();
  together(cluster, [&] {
    if (failure) std::rethrow_exception(failure);
  });
}

}  // namespace
}  // namespace detail

ClusterMap::ClusterMap(const Cluster& cluster, std::span<const std::filesystem::path> paths,
                       Device device, const VoxelGridOptions& options,
                       const OnProgress& on_progress)
    : cluster_(cluster), share_(detail::build_share(cluster, paths, device, options, on_progress)) {
  for (const GridSummary& part : cluster.all_gather(share_.summary())) {
    detail::add_points(summary_, part);
    summary_.occupied += part.occupied;
    summary_.sparse += part.sparse;
    summary_.voxels += part.voxels;
  }
  detail::require_voxel_limit(summary_.occupied, options);
}

void ClusterMap::write(const std::filesystem::path& path) const {
  detail::write_at_root(cluster_, share_, summary_,
                        [&](const detail::MapFeed& map) { detail::write_map(map, path); });
}

void ClusterMap::write_csv(std::ostream& out) const {
  detail::write_at_root(cluster_, share_, summary_,
                        [&](const detail::MapFeed& map) { detail::write_map_csv(map, out); });
}

}  // namespace cistern
