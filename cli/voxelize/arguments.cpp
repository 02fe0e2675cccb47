#include "voxelize/arguments.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cistern/points/io/write_grid.hpp"
#include "cistern/points/voxel_map.hpp"
#include "paths.hpp"
#include "point_options.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {
namespace {

constexpr unsigned kMaxRepeat = 1'000'000;

void check_output(const Request& request, const std::string& output) {
  // A stored map may grow in place.
  const bool grows = extension_of(output) == ".cgrid";
  check_output_name(output, grows ? std::vector<std::string>() : request.inputs, request.json);
  if (!named_like_a_scan(output)) return;
  if (!grid_format_of(output)) {
    throw UsageError("the output ", output, " is named like a scan; end its name with .csv, ",
                     ".cgrid, .pcd, .ply or .png");
  }
  for (const std::string& input : request.inputs) {
    if (!lies_in(path_of(output), path_of(input))) continue;
    throw UsageError("the output ", output, " would be read as a tile of ", input,
                     " next time; write it elsewhere");
  }
}

void check(const Request& request) {
  check_usage([&] { validate(request.grid); });
  if (request.repeat > kMaxRepeat) {
    throw UsageError("--repeat is ", request.repeat, "; it must be at most ", kMaxRepeat);
  }
  if (request.output) check_output(request, *request.output);
}

void check_for_channel(const CLI::App& command, const Request& request) {
  if (command.count("--repeat") > 0) {
    throw UsageError("--repeat is for files; a channel's builds are warm after its first frame");
  }
  if (request.output && extension_of(*request.output) == ".cgrid") {
    throw UsageError(
        "a .cgrid file is made from files; a channel's grids go to .csv, .pcd, .ply or .png");
  }
}

void add_options(CLI::App& command, Request& request) {
  command
      .add_option("INPUT", request.inputs,
                  "PCD, PLY, LAS, LAZ, text, KITTI or nuScenes files, folders of them, and .cgrid "
                  "maps; - is standard input; channel:NAME gives a grid for each frame")
      ->type_name("")
      ->required();
  command
      .add_option_function<std::string>(
          "-o,--output", [&request](const std::string& output) { request.output = output; },
          "Write the grid as .csv, .cgrid, .pcd, .ply or .png; - is CSV on standard output. From a "
          "channel: the last grid, or all if OUT has {} for their numbers")
      ->type_name("OUT");
  add_grid_options(command, request.grid, request.device);
  add_number(command, "--min-range", request.grid.min_range, "Drop points nearer to the origin")
      ->type_name("DISTANCE");
  add_number(command, "--max-range", request.grid.max_range, "Drop points farther from the origin")
      ->type_name("DISTANCE");
  add_number(command, "--repeat", request.repeat,
             "Build N more times and report their median time");
  command.add_flag("--progress", request.progress, "Show progress even without a terminal");
  command.add_flag("--json", request.json, "Print the report as JSON on standard output");
}

}  // namespace

void add_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "voxelize", "Build a voxel grid from point clouds, or from each frame of a channel");
  const auto request = std::make_shared<Request>();
  add_options(command, *request);
  add_listen_options(command, request->listen);
  command.callback([request, &command] {
    check(*request);
    if (const auto channel = channel_of(command, request->inputs, request->listen)) {
      check_for_channel(command, *request);
      run_on_channel(*channel, *request);
    } else {
      adopt_stored_options(command, request->inputs, request->grid);
      run_on_files(*request);
    }
  });
}

}  // namespace cistern::cli::voxelize
