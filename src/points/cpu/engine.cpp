

#include <algorithm>

#include "core/stream_state.hpp"
#include "points/build_engine.hpp"
#include "points/cpu/build.hpp"
#include "points/cpu/team.hpp"

namespace cistern::detail {
namespace cpu {
namespace {

class CpuEngine final : public BuildEngine {
 public:
  CpuEngine(const Pool& pool, const VoxelGridOptions& options)
      : pool_(pool.share()),
        kernels_(choose_kernels()),
        rules_(options),
        threads_(thread_count(options.threads)) {}

  void build(const BuildJob& job, StreamRef stream) override {
    stream.submit(prepare(job, stream));
  }

  void reserve(const BuildJob& job, StreamRef stream) override { prepare(job, stream); }

 private:
  Build prepare(const BuildJob& job, StreamRef stream) {
    const std::size_t workers = workers_for(job.points, threads_);
    const std::size_t cells = SharedTable::cell_room(job.voxel_limit, workers);
    const std::size_t dense = std::min<std::size_t>(cells, job.points / dense_count(rules_));
    const std::span<CellRef> refs = room(refs_, 2 * dense, stream);

    std::vector<PointSource> clouds;
    clouds.reserve(job.clouds.size());
    for (const Cloud& cloud : job.clouds) clouds.push_back(cloud.source);
    return {.kernels = kernels_,
            .rules = rules_,
            .clouds = std::move(clouds),
            .points = job.points,
            .count = job.count,
            .voxel_limit = job.voxel_limit,
            .voxels = job.voxels,
            .header = job.header,
            .stream_fault = StreamState::of(stream).fault_slot(),
            .locals = room(locals_, workers, stream),
            .shared = {.cells = room(cells_, cells, stream),
                       .slots = room(slots_, SharedTable::slot_room(cells), stream).data(),
                       .dense = refs.data()},
            .spare_refs = refs.data() + dense};
  }

  /// The first `size` elements of `buffer`, which grows if need be, for work queued on `stream`.
  template <class T>
  std::span<T> room(Buffer<T>& buffer, std::size_t size, StreamRef stream) {
    make_room(buffer, size, pool_, stream);
    return buffer.span().first(size);
  }

  Pool pool_;
  Kernels kernels_;
  GridRules rules_;
  std::size_t threads_;
  Buffer<LocalTable> locals_;
  Buffer<Cell> cells_;
  Buffer<Slot> slots_;
  Buffer<CellRef> refs_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<BuildEngine> make_cpu_engine(const Pool& pool, const VoxelGridOptions& options) {
  return std::make_unique<cpu::CpuEngine>(pool, options);
}

HostGrid download_cpu_grid(const GridStorage& grid, StreamRef stream) {
  stream.wait();
  const GridHeader& header = *grid.header.data();
  throw_if_set(header.fault);
  // The build has sorted them already, on all its threads.
  Buffer<Voxel> voxels = grid.pool.staging().allocate<Voxel>(header.voxels);
  std::copy_n(grid.voxels.data(), header.voxels, voxels.data());
  return {header.summary, std::move(voxels)};
}

}  // namespace cistern::detail
