#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <random>
#include <thread>

#include "cistern/points/io/list_point_files.hpp"
#include "cistern/points/io/point_reader.hpp"
#include "cistern/points/io/read_points.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "cistern/points/voxel_map_builder.hpp"
#include "support/peak_memory.hpp"
#include "support/workloads.hpp"

namespace cistern::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kTiles = 20;
constexpr std::uint64_t kTileVoxels = 100'000;
constexpr std::uint64_t kTilePoints = 100 * kTileVoxels;
constexpr std::uint64_t kRowVoxels = 1000;
constexpr int kRuns = 5;

/// Each point falls in one of the `window` voxels around its place in the whole map.
struct Order {
  const char* name;
  std::uint64_t window;
};

/// Binary PCD files in a temporary folder.
class Tiles {
 public:
  Tiles()
      : folder_(fs::temp_directory_path() /
                fmt::format("cistern-tiles-{}", std::random_device()())) {
    create_directory(folder_);
  }
  Tiles(const Tiles&) = delete;
  Tiles& operator=(const Tiles&) = delete;
  ~Tiles() {
    std::error_code ignored;
    remove_all(folder_, ignored);
  }

  const fs::path& folder() const { return folder_; }

  void write(const Order& order) const {
    std::mt19937_64 random(1);
    Points points(kTilePoints);
    for (std::uint64_t tile = 0; tile < kTiles; ++tile) {
      for (std::uint64_t i = 0; i < kTilePoints; ++i) {
        const std::uint64_t bits = random();
        const std::uint64_t own = tile * kTileVoxels + i / 100;
        const std::uint64_t voxel = own - own % order.window + (bits >> 30) % order.window;
        const auto at = [&](std::uint64_t index, int shift) {
          return static_cast<float>(index) + static_cast<float>(bits >> shift & 1023) / 1024;
        };
        points[i] = {at(voxel / kRowVoxels, 0), at(voxel % kRowVoxels, 10), at(0, 20)};
      }
      std::ofstream file(folder_ / fmt::format("{:02}.pcd", tile), std::ios::binary);
      file << "FIELDS x y z\nPOINTS " << kTilePoints << "\nDATA binary\n";
      file.write(reinterpret_cast<const char*>(points.data()), std::ssize(points) * 12);
      if (!file.flush()) throw IoError(folder_.string(), " has no room for 2.4 GB; set TMPDIR");
    }
  }

 private:
  fs::path folder_;
};

/// In order, after one run that is not counted.
std::vector<double> time_ms(const std::function<void()>& work) {
  work();
  std::vector<double> times(kRuns);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  return times;
}

std::string spread_of(const std::vector<double>& times) {
  return fmt::format("{:.0f} ({:.0f} to {:.0f})", times[kRuns / 2], times.front(), times.back());
}

/// What no builder can beat: the copy out of the page cache, a thread for each core.
void only_read(const Tiles& tiles) {
  const std::vector<fs::path> files = list_point_files(tiles.folder());
  std::vector<std::jthread> threads(std::thread::hardware_concurrency());
  for (std::size_t part = 0; part < threads.size(); ++part) {
    threads[part] = std::jthread([&files, part, parts = threads.size()] {
      Points chunk(1 << 15);
      for (const fs::path& file : files) {
        PointReader reader(file, {part, parts});
        while (reader.read(host_view(chunk).bytes()).shape().size() > 0) {
        }
      }
    });
  }
}

void print_row(const Tiles& tiles, const Order& order, Device device) {
  HostGrid streamed;
  reset_peak();
  const std::vector<double> from_files = time_ms([&] {
    streamed = {};
    VoxelMapBuilder builder(device);
    builder.add_files(std::array{tiles.folder()});
    streamed = builder.finish().grid();
  });
  const double peak = peak_mib();
  const std::vector<double> reading = time_ms([&] { only_read(tiles); });

  const PointCloud cloud = read_points(tiles.folder(), Location::staging_for(device));
  const Stream stream(device);
  VoxelGridBuilder builder(Pool(device), {.max_voxels = 2 * kTiles * kTileVoxels});
  VoxelGrid grid;
  HostGrid whole;
  const std::vector<double> in_memory = time_ms([&] {
    whole = {};
    builder.build(cloud.view(), grid, stream);
    whole = grid.download(stream);
  });
  if (whole.summary() != streamed.summary() ||
      !std::ranges::equal(whole.voxels(), streamed.voxels())) {
    throw Error("the two ways give different grids");
  }
  fmt::print("| {} | {} | {} | {} | {} | {:.0f}% | {:.0f} |\n", device.properties().model,
             order.name, spread_of(reading), spread_of(in_memory), spread_of(from_files),
             100 * in_memory[kRuns / 2] / from_files[kRuns / 2], peak);
}

}  // namespace
}  // namespace cistern::bench

int main() {
  using namespace cistern::bench;
  try {
    fmt::print(
        "200 million points over 2 million voxels. Milliseconds: median (range) of {} runs.\n\n"
        "| Device | Order of the points | Reading alone | In memory | From files | Share of the "
        "rate | Peak, MiB "
        "|\n"
        "|---|---|---|---|---|---|---|\n",
        kRuns);
    const Tiles tiles;
    for (const Order& order :
         {Order{"Row by row", kRowVoxels}, Order{"Shuffled in each tile", kTileVoxels},
          Order{"Shuffled over all", kTiles * kTileVoxels}}) {
      tiles.write(order);
      print_row(tiles, order, cistern::Device::cpu());
      if (const auto best = cistern::Device::best(); !best.is_cpu()) print_row(tiles, order, best);
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "cistern_bench_map: {}\n", error.what());
    return 1;
  }
}
