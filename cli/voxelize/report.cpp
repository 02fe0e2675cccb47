#include "voxelize/report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cistern/points/io/write_grid.hpp"
#include "console.hpp"

namespace cistern::cli::voxelize {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchemaVersion = 1;
constexpr const char* kSkipReason = "not finite, or too far from the origin for this leaf";

Json to_json(const Request& request, Device device, const GridSummary& grid, const Cost& cost) {
  const bool has_bounds = grid.occupied > 0;
  return {{"schema_version", kSchemaVersion},
          {"device", device.name()},
          {"points", grid.points},
          {"skipped", grid.skipped},
          {"out_of_range", grid.out_of_range},
          {"occupied", grid.occupied},
          {"voxels", grid.voxels},
          {"min", has_bounds ? Json(grid.min) : Json()},
          {"max", has_bounds ? Json(grid.max) : Json()},
          {"bytes_uploaded", cost.counters.bytes_uploaded},
          {"bytes_downloaded", cost.counters.bytes_downloaded},
          {"build_ms", cost.build_ms},
          {"leaf", request.grid.leaf},
          {"convention", name(request.grid.convention)},
          {"streamed", cost.streamed},
          {"ranks", cost.ranks}};
}

std::string describe_points(const GridSummary& grid) {
  std::string text = fmt::format("{} read, {} skipped", grid.points, grid.skipped);
  if (grid.skipped > 0) text += fmt::format(" ({})", kSkipReason);
  if (grid.out_of_range > 0) text += fmt::format(", {} out of range", grid.out_of_range);
  return text;
}

std::string describe_transfers(Device device, const Counters& counters) {
  if (device.is_cpu()) return "none";
  return fmt::format("{} bytes up, {} bytes down", counters.bytes_uploaded,
                     counters.bytes_downloaded);
}

std::string describe_time(const Request& request, const Cost& cost) {
  const double build_ms = cost.build_ms;
  if (cost.streamed) {
    return fmt::format("{:.3f} s to read and build{}", build_ms / 1000,
                       cost.ranks > 1 ? fmt::format(", on {} ranks", cost.ranks) : "");
  }
  if (request.repeat == 0) {
    return fmt::format("{:.3f} ms for a first build (--repeat times warm ones)", build_ms);
  }
  return fmt::format("{:.3f} ms, the median of {} warm", build_ms, request.repeat);
}

std::string describe_output(const Request& request) {
  if (!request.output) return "none (-o FILE writes the grid)";
  if (request.output == kStandardStream) return "standard output";
  const bool told = grid_format_of(*request.output) || extension_of(*request.output) == ".cgrid";
  return *request.output + (told ? "" : ", as CSV");
}

void print_lines(const Request& request, Device device, const GridSummary& grid, const Cost& cost) {
  const auto line = [](const char* label, const std::string& text) {
    print_message(fmt::format("{:<11}{}", label, text));
  };
  const Convention convention = request.grid.convention;
  line("device", fmt::format("{} ({})", device.name(), device.properties().model));
  line("points", describe_points(grid));
  line("voxels",
       fmt::format(
           "{} kept of {} occupied, at leaf {}{}", grid.voxels, grid.occupied, request.grid.leaf,
           convention == Convention::Cistern ? "" : fmt::format(", as {} does", name(convention))));
  line("transfers", describe_transfers(device, cost.counters));
  line("time", describe_time(request, cost));
  line("output", describe_output(request));
}

std::string why_empty(const GridSummary& grid, const VoxelGridOptions& options) {
  if (grid.points == 0) return "the input has no points";
  if (grid.skipped == grid.points) return fmt::format("every point is {}", kSkipReason);
  if (grid.occupied == 0) {
    return "no point is in range; --min-range and --max-range count from the origin of the "
           "coordinates";
  }
  if (grid.sparse == grid.occupied) {
    return fmt::format("no voxel has {} points; raise --leaf or lower --min-points",
                       options.min_points);
  }
  return fmt::format(
      "no voxel has {} or more points that spread over 1e-5 of the leaf, as they coincide or lie "
      "alone; try another --leaf",
      options.min_points);
}

}  // namespace

void report(const Request& request, Device device, const GridSummary& grid, const Cost& cost) {
  if (request.json) {
    print_result(to_json(request, device, grid, cost).dump() + '\n');
  } else {
    print_lines(request, device, grid, cost);
  }
  explain_if_empty(grid, request.grid);
}

void report_frame(const Request& request, Device device, const GridSummary& grid, const Cost& cost,
                  const Arrival& arrival) {
  if (!request.json) {
    return print_message(fmt::format(
        "frame {}: {} points, {} voxels in {:.3f} ms on {}; came in {:.3f} ms, {}{}",
        arrival.sequence, grid.points, grid.voxels, cost.build_ms, device.name(),
        arrival.latency_ms, arrival.copied ? "copied" : "not copied",
        arrival.dropped > 0 ? fmt::format("; {} dropped so far", arrival.dropped) : ""));
  }
  Json line = to_json(request, device, grid, cost);
  line["frame"] = arrival.frame;
  line["sequence"] = arrival.sequence;
  line["dropped"] = arrival.dropped;
  line["latency_ms"] = arrival.latency_ms;
  line["copied"] = arrival.copied;
  print_result(line.dump() + '\n');
}

void explain_if_empty(const GridSummary& grid, const VoxelGridOptions& options) {
  if (grid.voxels == 0) print_message("The grid is empty: " + why_empty(grid, options) + ".");
}

}  // namespace cistern::cli::voxelize
