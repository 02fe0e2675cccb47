#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "cistern/points/cluster_map.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {

/// In the output's name, the number of a channel's frame.
inline constexpr std::string_view kFrameMark = "{}";

/// `output` with that number, in six or more digits, for each mark.
std::string numbered(std::string output, std::uint64_t frame);

/// Throws the `IoError` that the report, or a grid that goes to `output`, would meet.
void require_outputs(const Request& request, const std::optional<std::string>& output);

void write_output(const HostGrid& grid, const VoxelGridOptions& options, const std::string& output);

/// Collective.
void write_output(const ClusterMap& map, const std::string& output);

}  // namespace cistern::cli::voxelize
