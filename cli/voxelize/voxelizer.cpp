#include "voxelize/voxelizer.hpp"

#include <chrono>

namespace cistern::cli::voxelize {

Voxelizer::Voxelizer(Device device, const VoxelGridOptions& options)
    : stream_(device), pool_(device, {.buckets = Buckets::Eighths}), builder_(pool_, options) {}

Outcome Voxelizer::build(std::span<const AnyView> points) try {
  const Counters before = counters();
  const auto start = std::chrono::steady_clock::now();
  builder_.build(points, grid_, stream_);
  HostGrid result = grid_.download(stream_);
  const std::chrono::duration<double, std::milli> elapsed =
      std::chrono::steady_clock::now() - start;
  return {std::move(result), {counters() - before, elapsed.count()}};
} catch (const OutOfMemory&) {
  throw OutOfMemory(pool_.device().name(), " has no room to build this grid; cap the memory with ",
                    "--max-voxels", pool_.device().is_cpu() ? "" : ", or use --device cpu");
}

}  // namespace cistern::cli::voxelize
