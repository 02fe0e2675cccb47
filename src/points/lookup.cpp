#include <bit>

#include "cistern/memory/copy.hpp"
#include "memory/access.hpp"
#include "points/cpu/team.hpp"
#include "points/grid_state.hpp"
#include "points/lookup_job.hpp"

namespace cistern {
namespace detail {
namespace {

void index_on_cpu(const IndexJob& job) {
  for (std::uint32_t place = 0; place < *job.count; ++place) {
    job.enter(place, [](std::int32_t& slot, std::int32_t voxel) {
      if (slot < 0) slot = voxel;
      return slot == voxel;
    });
  }
}

void look_up_on_cpu(const LookupJob& job, cpu::Team team) {
  constexpr std::size_t kLookupsPerWorker = 32768;
  team.first(job.points.count * job.neighbours / kLookupsPerWorker)
      .share(job.points.count, [&](std::size_t, std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          const std::array<double, 3> point = job.points.wide_point(i);
          for (int k = 0; k < job.neighbours; ++k) {
            job.found[i * job.neighbours + k] = job.find(point, k);
          }
        }
      });
}

void make_index(GridStorage& grid, StreamRef stream) {
  fill(grid.index.view().bytes(), std::byte{0xFF}, stream);
  const IndexJob job = {grid.voxels.data(), &grid.header.data()->voxels, grid.voxels.size(),
                        grid.index.data(), static_cast<std::uint32_t>(grid.index.size() - 1)};
  if (!stream.device().is_cpu()) return index_on_cuda(job, stream);
  stream.submit([job] { index_on_cpu(job); });
}

void require_unchanged(const GridContent& now, const GridContent& then) {
  if (now.storage != then.storage || now.options.leaf != then.options.leaf ||
      now.options.convention != then.options.convention) {
    throw InvalidState("lookup: the grid has grown, or has another leaf or convention, since this ",
                       "was recorded; record it again");
  }
}

}  // namespace
}  // namespace detail

GridView VoxelGrid::view(StreamRef stream) const {
  const detail::GridContent& content = stream.recording() ? state()->recorded : state()->content;
  if (!content.storage) throw InvalidState("lookup: the grid is not built yet; call build first");
  detail::GridStorage& storage = *content.storage;
  if (stream.device() != storage.pool.device()) {
    throw InvalidArgument("lookup: the grid is on ", storage.pool.device(),
                          ", but the stream belongs to ", stream.device());
  }
  if (storage.index.empty()) {
    if (stream.recording()) {
      throw InvalidState("lookup: a recording cannot allocate; first build and look up once ",
                         "outside record, with as many points");
    }
    const std::size_t slots =
        std::min(std::bit_ceil(2 * storage.voxels.size() + 1), std::size_t{1} << 32);
    storage.index = storage.pool.allocate<detail::IndexSlot>(slots, stream);
  }
  storage.voxels.used_on(stream);
  storage.header.used_on(stream);
  storage.index.used_on(stream);
  detail::StreamState::of(stream).when_queued([grid = state_, content](StreamRef queue) {
    detail::require_unchanged(grid->content, content);
    grid->last_use.pass_to(queue);
  });
  // A replay may follow any build.
  if (stream.recording() || !state_->indexed) detail::make_index(storage, stream);
  if (!stream.recording()) state_->indexed = true;
  return {storage.voxels.data(),
          storage.index.data(),
          static_cast<std::uint32_t>(storage.index.size() - 1),
          {content.options.leaf, content.options.convention}};
}

void VoxelGrid::lookup(const PointView& points, Neighbours neighbours, View<std::int32_t> found,
                       StreamRef stream) const {
  const detail::PointSource source = detail::point_source(points, "lookup");
  const int each = static_cast<int>(neighbours);
  if (each != 1 && each != 7 && each != 27) {
    throw InvalidArgument("lookup: a point has 1, 7 or 27 neighbours, not ", each);
  }
  if (found.size() % each != 0 || found.size() / each != source.count) {
    throw InvalidArgument("lookup: ", source.count, " points with ", each, " neighbours need ",
                          source.count * each, " results, not ", found.size());
  }
  if (detail::overlap(points.bytes(), found)) {
    throw InvalidArgument("lookup: the results overlap the points; give them memory of their own");
  }
  detail::use_in_kernel(points.bytes(), stream, "lookup", "the cloud");
  detail::use_in_kernel(found, stream, "lookup", "the result");
  const detail::LookupJob job = {view(stream), source, found.data(), each};
  if (found.empty()) return;
  if (!stream.device().is_cpu()) return detail::look_up_on_cuda(job, stream);
  const detail::cpu::Team team(detail::cpu::thread_count(state_->recorded.options.threads));
  stream.submit([job, team] { detail::look_up_on_cpu(job, team); });
}

}  // namespace cistern
