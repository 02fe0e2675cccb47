#include "points/map/accumulator.hpp"

#include <chrono>

#include "points/kernel_device.hpp"

namespace cistern::detail {
namespace {

constexpr std::size_t kLeastRoom = std::size_t{1} << 16;
constexpr std::size_t kMostRoom = std::size_t{1} << 28;
constexpr std::size_t kTableBytesPerVoxel = 400;
constexpr std::size_t kMaxGpuWorkers = 16;

cpu::Team readers_for(Device device, int threads) {
  const std::size_t count = cpu::thread_count(threads);
  return cpu::Team(computes_on_cpu(device) ? count : std::min(count, kMaxGpuWorkers));
}

}  // namespace

// A chunk stays in its core's cache from being read to being summed.
Accumulator::Accumulator(Device device, const VoxelGridOptions& options)
    : device_(device),
      rules_(options),
      team_(readers_for(device, options.threads)),
      chunk_points_(kPointsInFlight / (device.is_cpu() ? cpu::kMaxWorkers : kMaxGpuWorkers)),
      chunks_(Location::staging_for(device), team_.size() * chunk_points_ * 3 * sizeof(double)) {}

bool Accumulator::pump(PointFeed& feed, std::size_t most_room) {
  using Clock = std::chrono::steady_clock;
  if (!table_) make_table(feed.expected_points(), most_room);
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(100);
  const std::size_t chunk_bytes = chunks_.size() / team_.size();
  std::atomic<std::size_t> ended = 0;
  team_.run_guarded([&](std::size_t worker, const std::atomic<bool>& failed) {
    const ChunkRoom room = {chunks_.view().slice(worker * chunk_bytes, chunk_bytes), chunk_points_};
    while (!failed && !full()) {
      const PointSource chunk = feed.next(worker, room);
      if (chunk.count == 0) {
        ++ended;
        return;
      }
      table_->add(chunk, worker, feed.on_host());
      table_points_ += chunk.count;
      if (Clock::now() >= deadline) return;
    }
  });
  return ended == team_.size();
}

bool Accumulator::full() const {
  return table_ && (table_->voxels() >= room_ || table_points_ >= UINT32_MAX - 2 * kPointsInFlight);
}

Run Accumulator::drain() {
  if (!table_) return {};
  drained_points_ += table_points_.exchange(0);
  return std::exchange(table_, nullptr)->drain(chunks_);
}

void Accumulator::make_table(std::uint64_t expected_points, std::size_t most_room) {
  const std::size_t affordable = device_.properties().memory_bytes / 4 / kTableBytesPerVoxel;
  const std::size_t wanted = std::max<std::uint64_t>(4 * room_, expected_points);
  room_ = std::max(std::min({wanted, most_room, affordable, kMostRoom}), kLeastRoom);
  table_ = device_.is_cpu() ? make_cpu_table(rules_, room_, team_)
                            : make_cuda_table(device_, rules_, room_, team_);
}

void require_voxel_limit(std::uint64_t occupied, const VoxelGridOptions& options) {
  if (options.max_voxels != 0 && occupied > options.max_voxels) {
    throw CapacityExceeded("build: the points occupy more than max_voxels = ", options.max_voxels,
                           " voxels; raise the leaf, or raise max_voxels");
  }
}

}  // namespace cistern::detail
