#include "cistern/points/io/read_points.hpp"
#include "figures.hpp"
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

Outcome read_and_build(const Request& request, Device device) {
  std::vector<PointCloud> clouds;
  std::vector<AnyView> points;
  for (const std::string& input : request.inputs) {
    clouds.push_back(read_points(input_path(input), Location::staging_for(device)));
    points.push_back(clouds.back().view());
  }
  return build(points, request, device);
}

}  // namespace

void run_on_files(const Request& request) {
  require_outputs(request, request.output);
  const Device device = parse_compute_device(request.device);
  const Outcome outcome = read_and_build(request, device);
  if (request.output) write_grid(outcome.grid, *request.output);
  report(request, device, outcome.grid.summary(), outcome.cost);
}

}  // namespace cistern::cli::voxelize
