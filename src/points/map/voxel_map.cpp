#include "cistern/points/voxel_map.hpp"

#include <atomic>
#include <vector>

#include "cistern/memory/copy.hpp"
#include "points/grid_state.hpp"
#include "points/kernel_device.hpp"
#include "points/map/cgrid.hpp"
#include "points/map/map_state.hpp"

namespace cistern {

VoxelMap detail::MapState::make(const VoxelGridOptions& options, Run run) {
  constexpr std::size_t kCellsPerWorker = 4096;
  const cpu::Team team =
      cpu::Team(cpu::thread_count(options.threads)).first(run.cells.size() / kCellsPerWorker);
  const Finalizer finalizer(options);
  std::vector<io::GridExtent> extents(team.size());
  std::atomic<std::uint64_t> sparse = 0;
  team.share(run.cells.size(), [&](std::size_t worker, std::size_t begin, std::size_t end) {
    io::GridExtent own;
    std::uint64_t own_sparse = 0;
    for (const Cell& cell : run.span().subspan(begin, end - begin)) {
      own_sparse += cell.count < options.min_points ? 1 : 0;
      if (finalizer.keeps(cell)) own.include(io::GridExtent{1, cell.index, cell.index});
    }
    extents[worker] = own;
    sparse += own_sparse;
  });

  const auto state = std::make_shared<MapState>(MapState{options, std::move(run)});
  GridSummary& summary = state->run.summary;
  summary.sparse = sparse;
  for (std::size_t worker = 0; worker < team.size(); ++worker) {
    state->kept_before.push_back(state->extent.voxels);
    state->extent.include(extents[worker]);
  }
  summary.occupied = state->run.cells.size();
  summary.voxels = state->extent.voxels;
  return VoxelMap(state);
}

VoxelMap VoxelMap::read(const std::filesystem::path& path) {
  const VoxelGridOptions options = stored_options(path).value_or(VoxelGridOptions());
  return detail::MapState::make(
      options, detail::read_cgrid(path, options, [](const auto&) { return true; }));
}

std::optional<VoxelGridOptions> VoxelMap::stored_options(const std::filesystem::path& path) {
  return detail::read_cgrid_options(path);
}

const VoxelGridOptions& VoxelMap::options() const { return state_->options; }
const GridSummary& VoxelMap::summary() const { return state_->run.summary; }

HostGrid VoxelMap::grid() const {
  Buffer<Voxel> voxels(Location::host(), summary().voxels);
  const std::span<const detail::Cell> all = state_->run.span();
  const detail::cpu::Team team(state_->kept_before.size());
  std::vector<detail::Finalizer> finalizers(team.size(), detail::Finalizer(options()));
  team.share(all.size(), [&](std::size_t worker, std::size_t begin, std::size_t end) {
    Voxel* next = voxels.data() + state_->kept_before[worker];
    for (std::span<const detail::Cell> cells = all.subspan(begin, end - begin); !cells.empty();) {
      next = std::ranges::copy(finalizers[worker].take(cells), next).out;
    }
  });
  return {summary(), std::move(voxels)};
}

VoxelGrid VoxelMap::upload(const Pool& pool, StreamRef stream) const {
  detail::StreamState::of(stream).refuse_while_recording("upload");
  detail::computes_on_cpu(pool.device());
  if (stream.device() != pool.device()) {
    throw InvalidArgument("upload: the pool is on ", pool.device(), ", but the stream belongs to ",
                          stream.device());
  }
  if (summary().voxels > INT32_MAX) {
    throw CapacityExceeded("upload: a resident grid has at most ", INT32_MAX, " voxels, not ",
                           summary().voxels, "; raise the leaf");
  }
  const HostGrid host = grid();
  const std::span<const Voxel> voxels = host.voxels();
  const std::array<detail::GridHeader, 1> header = {
      {{.voxels = static_cast<std::uint32_t>(voxels.size()),
        .convention = static_cast<std::uint32_t>(options().convention),
        .leaf = options().leaf,
        .summary = summary()}}};
  Pool memory = pool.share();
  const auto storage = std::make_shared<detail::GridStorage>(
      detail::GridStorage{pool.share(), memory.allocate<Voxel>(voxels.size(), stream),
                          memory.allocate<detail::GridHeader>(1, stream)});
  copy(host_view(voxels), storage->voxels.view(), stream);
  copy(host_view(header), storage->header.view(), stream);
  stream.wait();

  VoxelGrid resident;
  resident.state()->fill({storage, options()});
  return resident;
}

void VoxelMap::write(const std::filesystem::path& path) const {
  std::span<const detail::Cell> cells = state_->run.span();
  detail::write_map(
      {options(), summary(), state_->extent, [&] { return std::exchange(cells, {}); }}, path);
}

}  // namespace cistern
