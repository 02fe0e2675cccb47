#include "voxelize/arguments.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <locale>
#include <memory>

#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {
namespace {

constexpr unsigned kMaxRepeat = 1'000'000;

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

bool named_like_a_scan(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = std::tolower(c, std::locale::classic());
  constexpr std::array kScans = {".pcd", ".ply", ".bin", ".las", ".laz", ".e57"};
  return std::ranges::find(kScans, extension) != kScans.end();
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

void add_options(CLI::App& command, Request& request) {
  command
      .add_option("INPUT", request.inputs,
                  "PCD, PLY, KITTI .bin or nuScenes .pcd.bin files; - is standard input")
      ->type_name("")
      ->required();
  command
      .add_option_function<std::string>(
          "-o,--output", [&request](const std::string& output) { request.output = output; },
          "Write the grid as CSV; - is standard output")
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
  CLI::App& command = *app.add_subcommand("voxelize", "Build one voxel grid from point clouds");
  const auto request = std::make_shared<Request>();
  add_options(command, *request);
  command.callback([request] {
    check(*request);
    run(*request);
  });
}

}  // namespace cistern::cli::voxelize
