#include "points/map/sum_table.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <vector>

#include "cistern/memory/transfer.hpp"
#include "core/counting.hpp"
#include "core/cuda/launch.cuh"
#include "core/stream_state.hpp"
#include "points/cuda/accumulate.hpp"
#include "points/cuda/bounds.cuh"
#include "points/cuda/sort_voxels.hpp"
#include "points/cuda/voxel_table.cuh"
#include "points/grid_storage.hpp"

namespace cistern::detail {
namespace cuda {
namespace {

constexpr unsigned kThreads = 128;

__global__ void tell_occupied(const Tally* tally, std::uint32_t* occupied) {
  *occupied = __ldcv(&tally->occupied);
}

__global__ void list_indices(VoxelTable table, std::uint64_t points, Index* indices,
                             GridSummary* summary) {
  const std::uint32_t i = blockIdx.x * kThreads + threadIdx.x;
  if (i == 0) *summary = summary_of(*table.tally, points);
  if (i < table.tally->occupied) indices[i] = unpack_key(table.slots[table.occupied[i]].record.key);
}

__global__ void export_cells(VoxelTable table, const std::uint32_t* order, Cell* cells,
                             Fault too_far, Fault* stream_fault) {
  const std::uint32_t i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= table.tally->occupied) return;
  Slot& slot = table.slots[table.occupied[order[i]]];
  Cell cell;
  memset(&cell, 0, sizeof cell);  // Its padding is copied too.
  cell.index = unpack_key(slot.record.key);
  if (!cell.assign(take_sums(slot.record, slot, 0))) raise(stream_fault, too_far);
  memcpy(&cells[i], &cell, sizeof cell);
}

class CudaTable final : public SumTable {
 public:
  CudaTable(Device device, const GridRules& rules, std::size_t room, cpu::Team team)
      : rules_(rules),
        team_(team),
        slots_(device, 2 * room + gpu_points_in_flight(room) * 5 / 4),
        occupied_(device, slots_.size()),
        tally_(device, 1),
        told_(Location::pinned_host(), team.size() * kGpuLanes),
        stream_(device),
        lanes_(told_.size()) {
    fill(slots_.view().bytes(), std::byte{0}, stream_);
    fill(tally_.view().bytes(), std::byte{0}, stream_);
    stream_.wait();
  }

  void add(const PointSource& points, std::size_t lane, bool on_host) override {
    const DeviceScope scope(stream_.device());
    if (!lanes_[lane]) lanes_[lane].emplace(stream_.device());
    const StreamRef stream = *lanes_[lane];
    points_ += points.count;
    accumulate({points}, rules_, table(), stream);
    launch(tell_occupied, 1, 1, stream, tally_.data(), told_.data() + lane);
    if (on_host) count_upload(points.count * points.stride_bytes, stream);
  }

  void wait(std::size_t lane) override {
    if (!lanes_[lane]) return;
    lanes_[lane]->wait();
    const std::size_t told = told_.data()[lane];
    for (std::size_t known = voxels_;
         known < told && !voxels_.compare_exchange_weak(known, told);) {
    }
  }

  std::size_t voxels() const override { return voxels_; }

  Run drain(std::span<Buffer<std::byte>> spare) override {
    const DeviceScope scope(stream_.device());
    Pool pool(stream_.device(), {.buckets = Buckets::Eighths});
    const std::size_t count = voxels_;
    auto indices = pool.allocate<Index>(count, stream_);
    auto summary = pool.allocate<GridSummary>(1, stream_);
    launch(list_indices, blocks_for(count + 1, kThreads), kThreads, stream_, table(),
           points_.load(), indices.data(), summary.data());
    Run run = {download(summary, stream_)[0]};
    if (count == 0) return run;

    const Buffer<std::uint32_t> order = sorted_order(
        {indices.view().bytes().data(), sizeof(Index), count}, run.summary, rules_, pool, stream_);
    auto cells = pool.allocate<Cell>(count, stream_);
    launch(export_cells, blocks_for(count, kThreads), kThreads, stream_, table(), order.data(),
           cells.data(), Fault{BuildFaults{}.too_far}, StreamState::of(stream_).fault_slot());
    stream_.wait();
    run.cells = download_cells(cells, spare, team_, stream_);
    return run;
  }

 private:
  VoxelTable table() {
    const auto size = static_cast<std::uint32_t>(slots_.size());
    return {slots_.data(), occupied_.data(), tally_.data(), size, size - 1, true};
  }

  GridRules rules_;
  cpu::Team team_;
  Buffer<Slot> slots_;
  Buffer<std::uint32_t> occupied_;
  Buffer<Tally> tally_;
  Buffer<std::uint32_t> told_;  // For each lane, the occupied voxels after its last chunk.
  Stream stream_;               // After the buffers, so that its work ends before they do.
  // A chunk is too small to fill the bus, so they run side by side. Each is made on first use,
  // while others are already busy.
  std::vector<std::optional<Stream>> lanes_;
  std::atomic<std::uint64_t> points_ = 0;
  std::atomic<std::size_t> voxels_ = 0;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<SumTable> make_cuda_table(Device device, const GridRules& rules, std::size_t room,
                                          cpu::Team team) {
  return std::make_unique<cuda::CudaTable>(device, rules, room, team);
}

}  // namespace cistern::detail
