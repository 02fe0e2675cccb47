#include "cistern/points/voxel_grid_builder.hpp"

#include <algorithm>
#include <vector>

#include "memory/access.hpp"
#include "points/build_engine.hpp"
#include "points/grid_state.hpp"
#include "points/kernel_device.hpp"

namespace cistern {
namespace {

/// The CPU reserves room for every voxel that it allows, and touches little of it. The host refuses
/// a block larger than its memory, so the CPU allows no more voxels than that could hold.
std::size_t most_voxels_on(Device device, const VoxelGridOptions& options) {
  constexpr std::size_t kLargestBlockBytesPerVoxel = 128;  // With what is kept to spare.
  const std::size_t wanted = options.max_voxels != 0 ? options.max_voxels : SIZE_MAX;
  if (!device.is_cpu()) return wanted;
  return std::min(wanted, device.properties().memory_bytes / kLargestBlockBytesPerVoxel);
}

}  // namespace

void detail::refuse_cold_recording(StreamRef stream) {
  if (stream.recording()) {
    throw InvalidState(
        "build: a recording cannot allocate; first reserve, or build once outside record, ",
        "with the same builder, grid and view");
  }
}

struct VoxelGridBuilder::State {
  State(const Pool& shared_pool, const VoxelGridOptions& settings)
      : pool(shared_pool.share()),
        options(settings),
        most_voxels(most_voxels_on(pool.device(), options)),
        engine(detail::computes_on_cpu(pool.device()) ? detail::make_cpu_engine(pool, options)
                                                      : detail::make_cuda_engine(pool, options)) {}

  template <class Points>
  void build(std::span<const Points> views, const std::uint32_t* count,
             const std::shared_ptr<detail::GridState>& grid, StreamRef stream) {
    detail::BuildJob job = describe(views, stream);
    job.count = count;
    const std::shared_ptr<detail::GridStorage> storage = storage_for(job, *grid, stream);
    job.voxels = storage->voxels.data();
    job.header = storage->header.data();

    for (const detail::Cloud& cloud : clouds) cloud.bytes.used_on(stream);
    storage->voxels.used_on(stream);
    storage->header.used_on(stream);
    detail::StreamState::of(stream).when_queued([builder_use = last_use, grid](StreamRef queue) {
      builder_use->pass_to(queue);
      grid->last_use.pass_to(queue);
    });
    engine->build(job, stream);
    // The grid may outgrow this storage after a recording, whose replay must then bring it back.
    grid->recorded = {storage, options};
    detail::StreamState::of(stream).when_queued(
        [grid, result = grid->recorded](StreamRef) { grid->fill(result); });
  }

  void reserve(const AnyView& view, detail::GridState& grid, StreamRef stream) {
    detail::StreamState::of(stream).refuse_while_recording("reserve");
    const detail::BuildJob job = describe(std::span(&view, 1), stream);
    last_use->pass_to(stream);
    grid.last_use.pass_to(stream);
    grid.reserved = storage_for(job, grid, stream);
    engine->reserve(job, stream);
  }

  template <class Points>
  detail::BuildJob describe(std::span<const Points> views, StreamRef stream) {
    const Device device = pool.device();
    if (stream.device() != device) {
      throw InvalidArgument("build: the builder is on ", device, ", but the stream belongs to ",
                            stream.device());
    }
    detail::BuildJob job;
    clouds.clear();
    for (const Points& view : views) {
      const detail::PointSource source = detail::point_source(view, "build");
      if (source.count == 0) continue;
      const Location location = view.bytes().location();
      if (!location.on_host() && !location.reachable_from(device)) {
        throw InvalidArgument("build: the points are in ", location, ", which ", device,
                              " cannot reach; copy them, or build where they are");
      }
      if (source.count > kMaxPoints - job.points) {
        throw InvalidArgument("build: ", job.points + source.count, " points are more than the ",
                              kMaxPoints, " that one build takes");
      }
      job.points += source.count;
      clouds.push_back({source, view.bytes()});
    }
    job.clouds = clouds;
    job.voxel_limit = std::min(job.points, most_voxels);
    return job;
  }

  /// The grid's own storage if it will do, or else a larger one.
  std::shared_ptr<detail::GridStorage> storage_for(const detail::BuildJob& job,
                                                   const detail::GridState& grid,
                                                   StreamRef stream) {
    const std::size_t most_kept =
        std::min(job.voxel_limit, job.points / std::max(options.min_points, 2U));
    for (const auto* known : {&grid.content.storage, &grid.reserved}) {
      if (*known && (*known)->pool.location() == pool.location() &&
          (*known)->voxels.size() >= most_kept) {
        return *known;
      }
    }
    detail::refuse_cold_recording(stream);
    return std::make_shared<detail::GridStorage>(detail::GridStorage{
        pool.share(), pool.allocate<Voxel>(detail::with_headroom(most_kept), stream),
        pool.allocate<detail::GridHeader>(1, stream)});
  }

  Pool pool;
  VoxelGridOptions options;
  std::size_t most_voxels;
  std::unique_ptr<detail::BuildEngine> engine;
  std::shared_ptr<detail::LastUse> last_use = std::make_shared<detail::LastUse>();
  std::vector<detail::Cloud> clouds;  // A member, so that a warm build does not allocate it.
};

VoxelGridBuilder::VoxelGridBuilder(const Pool& pool, const VoxelGridOptions& options) {
  validate(options);
  state_ = std::make_unique<State>(pool, options);
}

VoxelGridBuilder::VoxelGridBuilder(VoxelGridBuilder&& other) noexcept = default;
VoxelGridBuilder& VoxelGridBuilder::operator=(VoxelGridBuilder&& other) noexcept = default;
VoxelGridBuilder::~VoxelGridBuilder() = default;

VoxelGridBuilder::State& VoxelGridBuilder::state() const {
  if (!state_) throw InvalidState("builder: it has been moved from; use the new owner");
  return *state_;
}

void VoxelGridBuilder::build(const AnyView& points, VoxelGrid& grid, StreamRef stream) {
  build(std::span(&points, 1), grid, stream);
}

void VoxelGridBuilder::build(const PointView& points, VoxelGrid& grid, StreamRef stream) {
  state().build(std::span(&points, 1), nullptr, grid.state(), stream);
}

void VoxelGridBuilder::build(const AnyView& points, View<const std::uint32_t> count,
                             VoxelGrid& grid, StreamRef stream) {
  if (count.size() != 1) {
    throw InvalidArgument("build: the count is one element, not ", count.size(), "; slice it");
  }
  detail::use_in_kernel(count, stream, "build", "the count");
  state().build(std::span(&points, 1), count.data(), grid.state(), stream);
}

void VoxelGridBuilder::build(std::span<const AnyView> clouds, VoxelGrid& grid, StreamRef stream) {
  state().build(clouds, nullptr, grid.state(), stream);
}

void VoxelGridBuilder::reserve(const AnyView& points, VoxelGrid& grid, StreamRef stream) {
  state().reserve(points, *grid.state(), stream);
}

const VoxelGridOptions& VoxelGridBuilder::options() const { return state().options; }

}  // namespace cistern
