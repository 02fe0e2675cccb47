#include "voxelize/arguments.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cistern/channel/directory.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {
namespace {

constexpr unsigned kMaxRepeat = 1'000'000;

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

void check_output(const Request& request, const std::string& output) {
  if (output.empty()) throw UsageError("-o is empty; name a file, or - for standard output");
  if (output.starts_with("--")) throw UsageError("-o needs a file name, not the option ", output);
  if (request.json &&
      (output == kStandardStream || output == "/dev/stdout" || output == "/dev/fd/1")) {
    throw UsageError("-o ", output,
                     " and --json both need standard output; write the grid to a file");
  }
  if (output == kStandardStream) return;
  const auto is_output = [&](const std::string& input) {
    return same_file(input_path(input), output);
  };
  if (std::ranges::any_of(request.inputs, is_output)) {
    throw UsageError("the output ", output, " is also an input; name another file");
  }
  // Otherwise `-o *.pcd` would replace the first scan with the grid of the others.
  if (named_like_a_scan(output)) {
    throw UsageError("the output ", output, " is named like a scan, but the grid is CSV; ",
                     "end its name with .csv");
  }
}

void check(const Request& request) {
  check_usage([&] { validate(request.grid); });
  if (request.repeat > kMaxRepeat) {
    throw UsageError("--repeat is ", request.repeat, "; it must be at most ", kMaxRepeat);
  }
  if (request.output) check_output(request, *request.output);
}

/// The channel that the inputs name, or nothing if they are files.
std::optional<std::string> channel_of(const std::vector<std::string>& inputs) {
  const auto found = std::ranges::find_if(
      inputs, [](const std::string& input) { return input.starts_with(kChannelPrefix); });
  if (found == inputs.end()) return std::nullopt;
  if (inputs.size() > 1) {
    throw UsageError(*found, " must be the only input; for a file of that name, write ./", *found);
  }
  std::string name = found->substr(kChannelPrefix.size());
  check_usage([&] { validate_channel_name(name); });
  return name;
}

void check_for_files(const CLI::App& command) {
  for (const char* option : {"--frames", "--drop-oldest", "--timeout"}) {
    if (command.count(option) > 0) {
      throw UsageError(option,
                       " is for a channel; give channel:NAME as the input, or leave it out");
    }
  }
}

void check_for_channel(const CLI::App& command, const Request& request) {
  if (command.count("--repeat") > 0) {
    throw UsageError("--repeat is for files; a channel's builds are warm after its first frame");
  }
  if (command.count("--frames") > 0 && request.frames == 0) {
    throw UsageError("--frames is 0; it must be at least 1, or be left out to take all");
  }
  require_amount("--timeout", request.timeout_s);
}

void add_channel_options(CLI::App& command, Request& request) {
  const std::string group = "Options for a channel";
  add_number(command, "--frames", request.frames, "Stop after N; by default, when the stream ends")
      ->group(group);
  command
      .add_flag("--drop-oldest", request.drop_oldest,
                "Lose old frames when behind, and never hold the sender back")
      ->group(group);
  add_number(command, "--timeout", request.timeout_s,
             "Fail if a frame takes longer to come; by default, no limit")
      ->type_name("SECONDS")
      ->group(group);
}

void add_options(CLI::App& command, Request& request) {
  command
      .add_option("INPUT", request.inputs,
                  "PCD, PLY, KITTI .bin or nuScenes .pcd.bin files; - is standard input; "
                  "channel:NAME gives a grid for each frame")
      ->type_name("")
      ->required();
  command
      .add_option_function<std::string>(
          "-o,--output", [&request](const std::string& output) { request.output = output; },
          "Write the grid as CSV; - is standard output. From a channel: the last grid, or all if "
          "OUT has {} for their numbers")
      ->type_name("OUT");
  add_number(command, "--leaf", request.grid.leaf, "Edge of a voxel, in the unit of the points")
      ->type_name("SIZE")
      ->default_str("1.0");
  add_number(command, "--min-points", request.grid.min_points, "Fewest points in a kept voxel")
      ->default_str(std::to_string(request.grid.min_points));
  add_number(command, "--max-voxels", request.grid.max_voxels,
             "Most occupied voxels allowed, which caps memory; by default, no limit");
  command.add_option("--device", request.device, "auto, cpu, cuda or cuda:N")
      ->type_name("NAME")
      ->capture_default_str();
  add_number(command, "--threads", request.grid.threads, "CPU threads; by default, one per core");
  add_number(command, "--repeat", request.repeat,
             "Build N more times and report their median time");
  command.add_flag("--json", request.json, "Print the report as JSON on standard output");
}

}  // namespace

void add_command(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "voxelize", "Build a voxel grid from point clouds, or from each frame of a channel");
  const auto request = std::make_shared<Request>();
  add_options(command, *request);
  add_channel_options(command, *request);
  command.callback([request, &command] {
    check(*request);
    if (const std::optional<std::string> channel = channel_of(request->inputs)) {
      check_for_channel(command, *request);
      run_on_channel(*channel, *request);
    } else {
      check_for_files(command);
      run_on_files(*request);
    }
  });
}

}  // namespace cistern::cli::voxelize
