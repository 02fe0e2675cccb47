#include <algorithm>
#include <chrono>
#include <cmath>

#include "cistern/points/io/read_points.hpp"
#include "console.hpp"
#include "figures.hpp"
#include "progress_bar.hpp"
#include "voxelize/output.hpp"
#include "voxelize/report.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {
namespace {

Outcome build(std::span<const AnyView> points, const Request& request, Device device) {
  Voxelizer voxelizer(device, request.grid);
  Outcome outcome = voxelizer.build(points);

  std::vector<double> warm_ms;
  while (warm_ms.size() < request.repeat) {
    outcome = {};
    outcome = voxelizer.build(points);
    warm_ms.push_back(outcome.cost.build_ms);
  }
  if (!warm_ms.empty()) outcome.cost.build_ms = median(std::move(warm_ms));
  return outcome;
}

Outcome read_and_build(const std::vector<std::filesystem::path>& inputs, const Request& request,
                       Device device) {
  std::vector<PointCloud> clouds;
  std::vector<AnyView> points;
  for (const std::filesystem::path& input : inputs) {
    clouds.push_back(read_points(input, Location::staging_for(device)));
    points.push_back(clouds.back().view());
  }
  return build(points, request, device);
}

/// Whether the inputs are clouds that are better read whole, which is faster for a few scans.
bool fit_in_memory(const std::vector<std::filesystem::path>& inputs) {
  constexpr std::uintmax_t kMostBytes = std::uintmax_t{32} << 20;
  std::uintmax_t total_bytes = 0;
  for (const std::filesystem::path& file : open_folders(inputs)) {
    std::error_code no_size;
    total_bytes += file_size(file, no_size);
    if (no_size || total_bytes > kMostBytes) return false;
  }
  return true;
}

void stream_and_report(const Cluster& cluster, const std::vector<std::filesystem::path>& inputs,
                       const Request& request, Device device) {
  const Counters before = counters();
  const auto start = std::chrono::steady_clock::now();
  const ClusterMap map = [&] {
    ProgressBar bar(request.progress);
    return ClusterMap(cluster, inputs, device, request.grid, [&](const MapProgress& progress) {
      if (cluster.rank() == 0) bar.show(progress);
    });
  }();
  const std::chrono::duration<double, std::milli> elapsed =
      std::chrono::steady_clock::now() - start;
  Cost cost = {.build_ms = elapsed.count(), .streamed = true, .ranks = cluster.size()};
  for (const Counters& used : cluster.all_gather(counters() - before)) {
    cost.counters.bytes_uploaded += used.bytes_uploaded;
    cost.counters.bytes_downloaded += used.bytes_downloaded;
  }
  if (request.output) write_output(map, *request.output);
  if (cluster.rank() == 0) report(request, device, map.summary(), cost);
}

void run_in_job(const Cluster& cluster, const std::vector<std::filesystem::path>& inputs,
                const Request& request) {
  const Device device =
      request.device == "auto" ? cluster.device() : parse_compute_device(request.device);
  try {
    stream_and_report(cluster, inputs, request, device);
  } catch (const IoError&) {
    throw;  // The other ranks may not know of these two, so the exit must end them.
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error&) {
    cluster.prepare_exit();
    if (cluster.rank() == 0) throw;
  }
}

}  // namespace

void run_on_files(const Request& request) {
  if (request.json || request.output == kStandardStream) require_standard_output();
  const Cluster cluster = Cluster::world();
  if (cluster.rank() == 0) require_outputs(request, request.output);
  std::vector<std::filesystem::path> inputs(request.inputs.size());
  std::ranges::transform(request.inputs, inputs.begin(), input_path);
  const auto maps = std::ranges::count_if(inputs, [](const std::filesystem::path& input) {
    return VoxelMap::stored_options(input).has_value();
  });
  if (maps == std::ssize(inputs) &&
      (request.grid.min_range > 0 || std::isfinite(request.grid.max_range))) {
    throw UsageError(
        "--min-range and --max-range drop points, and a .cgrid file holds only their sums; build "
        "it again from the scans");
  }
  const bool needs_sums = maps > 0 || (request.output && extension_of(*request.output) == ".cgrid");
  if (request.repeat > 0 && (needs_sums || cluster.size() > 1)) {
    throw UsageError(
        "--repeat times builds of clouds in one process's memory; leave it out with a .cgrid file "
        "or mpirun");
  }
  if (cluster.size() > 1) return run_in_job(cluster, inputs, request);

  const Device device = parse_compute_device(request.device);
  if (request.repeat == 0 && (needs_sums || request.progress || !fit_in_memory(inputs))) {
    return stream_and_report(cluster, inputs, request, device);
  }
  const Outcome outcome = read_and_build(inputs, request, device);
  if (request.output) write_output(outcome.grid, request.grid, *request.output);
  report(request, device, outcome.grid.summary(), outcome.cost);
}

}  // namespace cistern::cli::voxelize
