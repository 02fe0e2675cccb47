#include <fmt/core.h>

#include "cpu/job.hpp"
#include "cpu/tables.hpp"
#include "support/peak_memory.hpp"

namespace cistern::bench {
namespace {

constexpr double kMebibyte = 1 << 20;

/// The least room under the bound: few voxels, yet enough to fill the table of every thread.
Points crowded() {
  Points points(10'000'000);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {static_cast<float>(i % 4096), 0.0F, i % 3 == 0 ? 0.25F : 0.75F};
  }
  return points;
}

/// The most memory that a voxel can cost: each is kept, and their count has just doubled the hash.
Points pairs() {
  constexpr int kVoxels = 4'400'000;
  Points points;
  points.reserve(2 * kVoxels);
  for (const float z : {0.25F, 0.75F}) {
    for (int i = 0; i < kVoxels; ++i) {
      points.push_back({static_cast<float>(i >> 11), static_cast<float>(i & 2047), z});
    }
  }
  return points;
}

void print_rows(const char* name, const Points& points, std::uint32_t min_points) {
  for (const int threads : {1, 32}) {
    reset_peak();
    // A new job has a new pool, so it reuses no memory.
    Job job(points, {.min_points = min_points, .threads = threads});
    const std::uint64_t occupied = job.run().summary().occupied;
    job.run();
    const double input = static_cast<double>(points.size() * sizeof points[0]) / kMebibyte;
    const double bound = input + static_cast<double>(400 * occupied) / kMebibyte + 64;
    fmt::print("| {} | {} | {} | {:.0f} | {:.0f} | {:.0f} |\n", name, threads, occupied, input,
               peak_mib(), bound);
  }
}

}  // namespace

void print_memory_table() {
  fmt::print("\n| Cloud | Threads | Occupied voxels | Input, MiB | Peak, MiB | Bound, MiB |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  print_rows("Crowded", crowded(), 6);
  print_rows("10M", tile(read_scan("vls128.pcd")), 6);
  print_rows("10M, shuffled", shuffle(tile(read_scan("vls128.pcd"))), 6);
  print_rows("Pairs", pairs(), 2);
}

}  // namespace cistern::bench
