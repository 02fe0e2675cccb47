#include "inputs.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <locale>

#include "cistern/points/io/list_point_files.hpp"
#include "cistern/points/io/point_reader.hpp"
#include "cistern/points/voxel_map.hpp"
#include "paths.hpp"
#include "process.hpp"
#include "usage_error.hpp"

namespace cistern::cli {
namespace {

bool is_written_grid(const std::filesystem::path& path) {
  std::string start(256, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(" voxel means, leaf ") != std::string::npos;
}

bool holds_a_scan(const std::filesystem::path& path) try {
  if (std::error_code missing; !is_regular_file(path, missing) || is_written_grid(path))
    return false;
  std::array<double, 3> point{};
  return PointReader(path).read(host_view(point).bytes()).shape().extent(0) > 0;
} catch (const Error&) {
  return false;
}

bool holds_a_map(const std::filesystem::path& path) try {
  return VoxelMap::stored_options(path).has_value();
} catch (const Error&) {
  return false;
}

}  // namespace

std::filesystem::path input_path(const std::string& input) {
  return input == kStandardStream ? kStandardInput : path_of(input);
}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = std::tolower(c, std::locale::classic());
  return extension;
}

bool named_like_a_scan(const std::filesystem::path& path) {
  constexpr std::array kScans = {".pcd", ".ply", ".bin", ".las", ".laz", ".e57", ".xyz", ".pts"};
  return std::ranges::find(kScans, extension_of(path)) != kScans.end();
}

std::vector<std::filesystem::path> open_folders(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : paths) {
    std::error_code missing;
    const auto own = is_directory(path, missing) ? list_point_files(path) : std::vector{path};
    files.insert(files.end(), own.begin(), own.end());
  }
  return files;
}

bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  std::error_code missing;
  std::filesystem::path above = full_path(file);
  while (above.has_relative_path()) {
    above = above.parent_path();
    if (equivalent(above, full_path(folder), missing)) return true;
  }
  return false;
}

void check_output_name(const std::string& output, const std::vector<std::string>& inputs,
                       bool json) {
  if (output.empty()) throw UsageError("-o is empty; name a file, or - for standard output");
  if (output.starts_with("--")) throw UsageError("-o needs a file name, not the option ", output);
  if (output == kStandardStream || output == "/dev/stdout" || output == "/dev/fd/1") {
    if (!json) return;
    throw UsageError("-o ", output, " and --json both need standard output; write to a file");
  }
  const auto is_output = [&](const std::string& input) {
    std::error_code missing;
    return equivalent(input_path(input), path_of(output), missing);
  };
  if (std::ranges::any_of(inputs, is_output)) {
    throw UsageError("the output ", output, " is also an input; name another file");
  }
  // Otherwise `-o *.pcd` would replace the first scan with the result of the others.
  if (holds_a_scan(path_of(output))) {
    throw UsageError("the output ", output, " holds a scan; name another file, or delete it first");
  }
  if (extension_of(path_of(output)) != ".cgrid" && holds_a_map(path_of(output))) {
    throw UsageError("the output ", output, " holds a map, which only a .cgrid may replace; name ",
                     "another file, or delete it first");
  }
}

}  // namespace cistern::cli
