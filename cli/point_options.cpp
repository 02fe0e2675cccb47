#include "point_options.hpp"

#include <algorithm>

#include "cistern/channel/directory.hpp"
#include "cistern/points/voxel_map.hpp"
#include "inputs.hpp"

namespace cistern::cli {
namespace {

Convention parse_convention(const std::string& text) {
  for (const Convention known : {Convention::Cistern, Convention::Pcl, Convention::Autoware}) {
    if (text == name(known)) return known;
  }
  throw UsageError("--convention is '", text, "'; it must be cistern, pcl or autoware");
}

}  // namespace

void add_grid_options(CLI::App& command, VoxelGridOptions& grid, std::string& device) {
  add_number(command, "--leaf", grid.leaf,
             "Edge of a voxel, in the unit of the points; by default, 1.0 or a .cgrid input's")
      ->type_name("SIZE");
  add_number(command, "--min-points", grid.min_points, "Fewest points in a kept voxel")
      ->default_str(std::to_string(grid.min_points));
  add_number(command, "--max-voxels", grid.max_voxels,
             "Most occupied voxels allowed, which caps memory; by default, no limit");
  command
      .add_option_function<std::string>(
          "--convention",
          [&grid](const std::string& text) { grid.convention = parse_convention(text); },
          "Whose arithmetic to follow: cistern, pcl or autoware; by default, cistern or a .cgrid "
          "input's")
      ->type_name("NAME");
  command.add_option("--device", device, "auto, cpu, cuda or cuda:N")
      ->type_name("NAME")
      ->capture_default_str();
  add_number(command, "--threads", grid.threads, "CPU threads; by default, one per core");
}

void adopt_stored_options(const CLI::App& command, const std::vector<std::string>& inputs,
                          VoxelGridOptions& grid) {
  for (const std::string& input : inputs) {
    const std::optional<VoxelGridOptions> stored = VoxelMap::stored_options(input_path(input));
    if (!stored) continue;
    if (command.count("--leaf") == 0) grid.leaf = stored->leaf;
    if (command.count("--convention") == 0) grid.convention = stored->convention;
    return;
  }
}

void add_listen_options(CLI::App& command, ListenOptions& listen) {
  const std::string group = "Options for a channel";
  add_number(command, "--frames", listen.frames, "Stop after N; by default, when the stream ends")
      ->group(group);
  command
      .add_flag("--drop-oldest", listen.drop_oldest,
                "Lose old frames when behind, and never hold the sender back")
      ->group(group);
  add_number(command, "--timeout", listen.timeout_s,
             "Fail if a frame takes longer to come; by default, no limit")
      ->type_name("SECONDS")
      ->group(group);
}

std::optional<std::string> channel_of(const CLI::App& command,
                                      const std::vector<std::string>& inputs,
                                      const ListenOptions& listen) {
  const auto found = std::ranges::find_if(
      inputs, [](const std::string& input) { return input.starts_with(kChannelPrefix); });
  if (found == inputs.end()) {
    for (const char* option : {"--frames", "--drop-oldest", "--timeout"}) {
      if (command.count(option) == 0) continue;
      throw UsageError(option,
                       " is for a channel; give channel:NAME as the input, or leave it out");
    }
    return std::nullopt;
  }
  if (inputs.size() > 1) {
    throw UsageError(*found, " must be the only input; for a file of that name, write ./", *found);
  }
  std::string channel = found->substr(kChannelPrefix.size());
  check_usage([&] { validate_channel_name(channel); });
  if (command.count("--frames") > 0 && listen.frames == 0) {
    throw UsageError("--frames is 0; it must be at least 1, or be left out to take all");
  }
  require_amount("--timeout", listen.timeout_s);
  return channel;
}

}  // namespace cistern::cli
