#include "align/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <numbers>
#include <sstream>

#include "align/run.hpp"
#include "inputs.hpp"
#include "paths.hpp"
#include "point_options.hpp"

namespace cistern::cli::align {
namespace {

[[noreturn]] void refuse_guess(const std::string& text) {
  throw UsageError("--guess is '", text, "'; it must be six numbers, x,y,z,roll,pitch,yaw, with ",
                   "angles in radians or such as 90deg");
}

Pose parse_guess(const std::string& text) {
  if (std::ranges::count(text, ',') != 5) refuse_guess(text);
  std::array<double, 6> values{};
  std::istringstream parts(text);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string part;
    std::getline(parts >> std::ws, part, ',');
    const char* end = part.data() + part.find_last_not_of(' ') + 1;
    const auto [stop, error] =
        std::from_chars(part.data() + (part.starts_with('+') ? 1 : 0), end, values[i]);
    const bool degrees = i >= 3 && std::string_view(stop, end) == "deg";
    if (error != std::errc() || (stop != end && !degrees) || !(std::abs(values[i]) < 1e30))
      refuse_guess(text);
    if (degrees) values[i] *= std::numbers::pi / 180;
    if (i >= 3 && !degrees && std::abs(values[i]) > 6.3) {
      throw UsageError("--guess has an angle of ", part, " radians; for degrees, write ", part,
                       "deg");
    }
  }
  return Pose::from_xyz_rpy({values[0], values[1], values[2]}, {values[3], values[4], values[5]});
}

void add_align_options(CLI::App& command, Request& request) {
  command.add_option("MAP", request.map, "A point cloud, a folder of tiles or a .cgrid file")
      ->type_name("")
      ->required();
  command
      .add_option("SCAN", request.scans,
                  "Point clouds in their order in time, a folder of them, or channel:NAME")
      ->type_name("")
      ->required();
  command
      .add_option_function<std::string>(
          "--guess", [&request](const std::string& text) { request.guess = parse_guess(text); },
          "About where the first scan is; angles in radians, or such as 90deg. By default, the "
          "identity")
      ->type_name("X,Y,Z,ROLL,PITCH,YAW");
  command
      .add_option_function<std::string>(
          "-o,--output", [&request](const std::string& output) { request.output = output; },
          "Write the poses as a TUM trajectory; by default, several go to standard output")
      ->type_name("OUT");
  add_grid_options(command, request.grid, request.device);
  AlignOptions& search = request.search;
  add_number(command, "--min-range", search.min_range,
             "Leave out a scan's points nearer to its sensor")
      ->type_name("DISTANCE");
  add_number(command, "--max-range", search.max_range,
             "Leave out a scan's points farther from its sensor")
      ->type_name("DISTANCE");
  add_number(command, "--coarsest-leaf", search.coarsest_leaf,
             "Start on voxels of about this edge; larger ones reach from a worse guess")
      ->type_name("SIZE")
      ->default_str(fmt::format("{}", search.coarsest_leaf));
  add_number(command, "--max-iterations", search.max_iterations, "Over all leaves")
      ->default_str(std::to_string(search.max_iterations));
  add_number(command, "--min-fit", search.min_fit, "The least fit of a converged pose, from 0 to 1")
      ->type_name("SHARE")
      ->default_str(fmt::format("{}", search.min_fit));
  add_number(command, "--min-support", search.min_support,
             "The least share of the scan that must resist every motion")
      ->type_name("SHARE")
      ->default_str(fmt::format("{}", search.min_support));
  command.add_flag("--json", request.json, "Print a line of JSON for each scan on standard output");
}

void check(const Request& request) {
  check_usage([&] {
    validate(request.grid);
    validate(request.search);
  });
  if (request.map.starts_with(kChannelPrefix)) {
    throw UsageError("the map is a file or a folder, and comes before ", request.map);
  }
  if (!request.output) return;
  std::vector<std::string> inputs = request.scans;
  inputs.push_back(request.map);
  check_output_name(*request.output, inputs, request.json);
  if (named_like_a_scan(*request.output) || extension_of(*request.output) == ".cgrid") {
    throw UsageError("the output ", *request.output, " is named like a scan or a map, but it is a ",
                     "trajectory; end its name with .tum");
  }
  const std::string extension = extension_of(*request.output);
  for (const std::string& input : inputs) {
    if ((extension != ".txt" && extension != ".csv") ||
        !lies_in(path_of(*request.output), path_of(input)))
      continue;
    throw UsageError("the output ", *request.output, " could be taken for points in ", input,
                     " next time; end its name with .tum");
  }
}

}  // namespace

void add_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("align", "Find the poses of scans in a map");
  const auto request = std::make_shared<Request>();
  add_align_options(command, *request);
  add_listen_options(command, request->listen);
  command.callback([request, &command] {
    request->search.threads = request->grid.threads;
    check(*request);
    request->channel = channel_of(command, request->scans, request->listen);
    adopt_stored_options(command, {request->map}, request->grid);
    run(*request);
  });
}

}  // namespace cistern::cli::align
