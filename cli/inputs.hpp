#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cistern::cli {

/// As an input, standard input; as the output, standard output.
inline constexpr std::string_view kStandardStream = "-";

/// What comes before a channel's name where a file's could stand.
inline constexpr std::string_view kChannelPrefix = "channel:";

/// The array of a frame that holds a scan.
inline constexpr std::string_view kPointsArray = "points";

std::filesystem::path input_path(const std::string& input);

/// Whether its extension is that of a point cloud, even one that cannot be read.
bool named_like_a_scan(const std::filesystem::path& path);

}  // namespace cistern::cli
