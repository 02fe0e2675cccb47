#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <numbers>

#include "cistern/memory/transfer.hpp"
#include "cistern/points/aligner.hpp"
#include "cistern/points/voxel_map_builder.hpp"
#include "points/pcl_ndt.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

constexpr std::size_t kScanPoints = 16'000;

AnyView array_of(View<const Points::value_type> points) {
  return {points.reinterpret<const float>(), {points.size(), 3}};
}

std::string error_of(const Pose& found) {
  std::ifstream file(scan_path("pair_T_target_source.txt"));
  Pose published;
  for (double& value : published.matrix) file >> value;
  if (!file) throw IoError("pair_T_target_source.txt: cannot read the published pose");
  const Pose gap = published.inverse() * found;
  const auto [x, y, z] = gap.translation();
  return fmt::format("{:.1f} cm, {:.2f}°", 100 * std::hypot(x, y, z),
                     2 * std::acos(gap.quaternion()[3]) * 180 / std::numbers::pi);
}

VoxelMap map_of(const Points& points, double leaf) {
  VoxelMapBuilder builder(Device::cpu(), {.leaf = leaf});
  builder.add(array_of(host_view(points)), inline_stream());
  return builder.finish();
}

std::function<void()> aligning(Aligner& aligner, const AnyView& scan, StreamRef stream,
                               Alignment& result) {
  return [&aligner, scan, stream, &result] {
    result = aligner.align(scan, {}, stream);
    if (!result.converged) throw Error("not converged: ", explain(result.status));
  };
}

void print_cpu_table(const Points& target, const Points& scan) {
  fmt::print(
      "{}, one thread.\n\n| Leaf | PCL | Its error | Cistern | Its error | Iterations | Speed-up "
      "|\n"
      "|---|---|---|---|---|---|---|\n",
      Device::cpu().properties().model);
  for (const double leaf : {0.5, 1.0, 2.0}) {
    Aligner aligner(Pool(Device::cpu()), map_of(target, leaf), {.threads = 1});
    Alignment ours;
    Pose theirs;
    std::vector works = {aligning(aligner, array_of(host_view(scan)), inline_stream(), ours)};
    const std::function<Pose()> baseline = pcl_ndt(target, scan, leaf);
    if (baseline) works.emplace_back([&] { theirs = baseline(); });
    const std::vector<Timing> times = measure(works, 20);
    fmt::print("| {} | {} | {} | {} | {} | {} | {} |\n", leaf,
               baseline ? to_string(times[1]) : "absent", baseline ? error_of(theirs) : "",
               to_string(times[0]), error_of(ours.pose), ours.iterations,
               baseline ? fmt::format("{:.1f}", times[1].median_us / times[0].median_us) : "");
  }
}

void print_gpu_table(const Points& target, const Points& scan, Device gpu) {
  fmt::print(
      "\n{}.\n\n| Leaf | Scan on the GPU | In pinned memory | In plain memory | Error "
      "|\n|---|---|---|---|---|\n",
      gpu.properties().model);
  const Stream stream(gpu);
  Pool pool(gpu);
  auto resident = pool.allocate<Points::value_type>(scan.size());
  auto pinned = pool.staging().allocate<Points::value_type>(scan.size());
  upload(scan, resident.view(), stream);
  std::ranges::copy(scan, pinned.data());
  for (const double leaf : {0.5, 1.0, 2.0}) {
    Aligner aligner(pool, map_of(target, leaf));
    Alignment result;
    const std::vector<Timing> times =
        measure({aligning(aligner, array_of(resident), stream, result),
                 aligning(aligner, array_of(pinned), stream, result),
                 aligning(aligner, array_of(host_view(scan)), stream, result)},
                300);
    fmt::print("| {} | {} | {} | {} | {} |\n", leaf, to_string(times[0]), to_string(times[1]),
               to_string(times[2]), error_of(result.pose));
  }
}

void print_tables() {
  const Points target = read_scan("pair_target.ply");
  const Points source = read_scan("pair_source.ply");
  Points scan(kScanPoints);
  for (std::size_t i = 0; i < kScanPoints; ++i) scan[i] = source[i * source.size() / kScanPoints];
  fmt::print(
      "{} points, from the identity, warm. Microseconds: median (10th to 90th percentile).\n\n",
      kScanPoints);
  print_cpu_table(target, scan);
  if (const Device best = Device::best(); !best.is_cpu()) print_gpu_table(target, scan, best);
}

}  // namespace
}  // namespace cistern::bench

int main() {
  try {
    cistern::bench::print_tables();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "cistern_bench_align: {}\n", error.what());
    return 1;
  }
}
