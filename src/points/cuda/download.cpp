#include <algorithm>

#include "core/counting.hpp"
#include "core/cuda/runtime.hpp"
#include "points/build_engine.hpp"
#include "points/cuda/sort_voxels.hpp"

namespace cistern::detail {

HostGrid download_cuda_grid(const GridStorage& grid, StreamRef stream) {
  const cuda::DeviceScope scope(stream.device());
  Pool pinned = grid.pool.staging();

  // Most grids are small, so the first attempt does not wait to learn the size.
  Buffer<Voxel> sorted =
      pinned.allocate<Voxel>(std::min(grid.voxels.size(), cuda::kSmallGridVoxels));
  Buffer<cuda::SortReport> shared_report = pinned.allocate<cuda::SortReport>(1);
  cuda::SortReport& report = shared_report.span()[0] = {};
  cuda::sort_small(grid, sorted, &report, stream);
  stream.wait();
  const GridHeader& header = report.header;
  count_download(sizeof header + (report.declined ? 0 : header.voxels * sizeof(Voxel)), stream);
  throw_if_set(header.fault);

  if (report.declined) {
    sorted = pinned.allocate<Voxel>(header.voxels);
    cuda::sort_large(grid, header, sorted, stream);
    stream.wait();
  }
  return {header.summary, Buffer<Voxel>(sorted.allocation(), header.voxels)};
}

}  // namespace cistern::detail
