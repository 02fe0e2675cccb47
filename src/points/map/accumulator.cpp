#include "points/map/accumulator.hpp"

#include <bit>
#include <chrono>

#include "points/kernel_device.hpp"

namespace cistern::detail {
namespace {

constexpr std::size_t kLeastRoom = std::size_t{1} << 16;
constexpr std::size_t kMostRoom = std::size_t{1} << 28;
constexpr std::size_t kTableBytesPerVoxel = 450;
constexpr std::size_t kMaxGpuWorkers = 16;

cpu::Team readers_for(Device device, int threads) {
  const std::size_t count = cpu::thread_count(threads);
  return cpu::Team(computes_on_cpu(device) ? count : std::min(count, kMaxGpuWorkers));
}

}  // namespace

Accumulator::Accumulator(Device device, const VoxelGridOptions& options)
    : device_(device),
      rules_(options),
      team_(readers_for(device, options.threads)),
      chunks_(team_.size()) {}

// A chunk stays in its core's cache from being read to being summed.
std::size_t Accumulator::chunk_bytes() const {
  const std::size_t points =
      device_.is_cpu() ? kPointsInFlight / cpu::kMaxWorkers
                       : std::bit_floor(gpu_points_in_flight(room_)) / (kMaxGpuWorkers * kGpuLanes);
  return points * 3 * sizeof(float);
}

bool Accumulator::pump(PointFeed& feed, std::size_t most_room) {
  using Clock = std::chrono::steady_clock;
  if (!table_) make_table(feed.expected_points(), most_room);
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(100);
  const std::size_t lanes = device_.is_cpu() ? 1 : kGpuLanes;
  const std::size_t size = chunk_bytes();
  std::atomic<std::size_t> ended = 0;
  team_.run_guarded([&](std::size_t worker, const std::atomic<bool>& failed) {
    // Huge pages are pinned several times as fast.
    const Location staging = Location::staging_for(device_).with_huge_pages(
        device_.is_cpu() ? HugePages::No : HugePages::Preferred);
    if (chunks_[worker].size() < lanes * size) chunks_[worker] = {staging, lanes * size};
    for (std::size_t turn = 0; !failed && !full(); turn = (turn + 1) % lanes) {
      const PointSource chunk = feed.next(worker, chunks_[worker].view().slice(turn * size, size));
      if (chunk.count == 0) {
        ++ended;
        break;
      }
      table_->add(chunk, worker * lanes + turn, feed.on_host());
      table_points_ += chunk.count;
      table_->wait(worker * lanes + (turn + 1) % lanes);
      if (Clock::now() >= deadline) break;
    }
    for (std::size_t turn = 0; turn < lanes; ++turn) table_->wait(worker * lanes + turn);
  });
  return ended == team_.size();
}

bool Accumulator::full() const {
  return table_ &&
         (table_->voxels() >= room_ || table_points_ >= UINT32_MAX - 2 * kMostPointsInFlight);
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
