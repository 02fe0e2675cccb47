#include <fmt/core.h>

#include "cpu/baseline.hpp"
#include "cpu/job.hpp"
#include "cpu/tables.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

constexpr int kScanRuns = 200;
constexpr int kLargeRuns = 30;

/// Two cells of times, and one that says how many times as fast the second piece of work is.
std::string compare(const std::function<void()>& slow, const std::function<void()>& fast,
                    int runs) {
  const std::vector<Timing> times = measure({slow, fast}, runs);
  return fmt::format("{} | {} | {:.2f}", to_string(times[0]), to_string(times[1]),
                     times[0].median_us / times[1].median_us);
}

void print_thread_row(const char* name, const Points& points) {
  Job one(points, {.threads = 1});
  Job two(points, {.threads = 2});
  const GridSummary summary = one.run().summary();
  fmt::print("| {} | {} | {} | {} |\n", name, summary.points, summary.voxels,
             compare([&] { one.run(); }, [&] { two.run(); }, kLargeRuns));
}

}  // namespace

void print_scan_table() {
  fmt::print("\n| Scan | Points | Voxels | PCL, µs | Cistern, one thread, µs | Speed-up |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (const char* name : {"pair_target.ply", "vls128.pcd"}) {
    const Points points = read_scan(name);
    Job job(points, {.threads = 1});
    const HostGrid grid = job.run();
    const std::function<void()> ours = [&] { job.run(); };
    const std::function<void()> theirs = pcl_baseline(points, grid);
    fmt::print("| `{}` | {} | {} | {} |\n", name, points.size(), grid.voxels().size(),
               theirs ? compare(theirs, ours, kScanRuns)
                      : fmt::format("not built | {} |", to_string(measure({ours}, kScanRuns)[0])));
  }
}

void print_thread_table() {
  fmt::print("\n| Cloud | Points | Voxels | One thread, µs | Two threads, µs | Speed-up |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  const Points points = tile(read_scan("vls128.pcd"));
  print_thread_row("10M", points);
  print_thread_row("10M, shuffled", shuffle(points));
}

}  // namespace cistern::bench
