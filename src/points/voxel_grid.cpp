#include "cistern/points/voxel_grid.hpp"

#include <cstddef>

#include "points/build_engine.hpp"
#include "points/grid_state.hpp"

namespace cistern {
namespace {

const detail::GridStorage& built(const detail::GridState& state, const char* operation) {
  if (!state.content.storage)
    throw InvalidState(operation, ": the grid is not built yet; call build first");
  return *state.content.storage;
}

}  // namespace

VoxelGrid::VoxelGrid() : state_(std::make_shared<detail::GridState>()) {}

const std::shared_ptr<detail::GridState>& VoxelGrid::state() const {
  if (!state_) throw InvalidState("grid: it has been moved from; use the new owner");
  return state_;
}

const detail::GridStorage& detail::GridState::read_on(const VoxelGrid& grid, StreamRef stream,
                                                      const char* operation) {
  StreamState::of(stream).refuse_while_recording(operation);
  const GridStorage& storage = built(*grid.state(), operation);
  const Device device = storage.pool.device();
  if (stream.device() != device) {
    throw InvalidArgument(operation, ": the grid is on ", device, ", but the stream belongs to ",
                          stream.device());
  }
  grid.state_->last_use.pass_to(stream);
  storage.voxels.used_on(stream);
  storage.header.used_on(stream);
  return storage;
}

HostGrid VoxelGrid::download(StreamRef stream) const {
  const detail::GridStorage& storage = detail::GridState::read_on(*this, stream, "download");
  return stream.device().is_cpu() ? download_cpu_grid(storage, stream)
                                  : download_cuda_grid(storage, stream);
}

const VoxelGridOptions& VoxelGrid::options() const {
  built(*state(), "options");
  return state_->content.options;
}

View<const Voxel> VoxelGrid::resident_voxels() const {
  return built(*state(), "resident_voxels").voxels.view();
}

View<const std::uint32_t> VoxelGrid::resident_count() const {
  return built(*state(), "resident_count")
      .header.view()
      .bytes()
      .slice(offsetof(detail::GridHeader, voxels), sizeof(std::uint32_t))
      .reinterpret<const std::uint32_t>();
}

}  // namespace cistern
