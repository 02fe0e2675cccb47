#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cistern::cli {

/// As an input, standard input; as the output, standard output.
inline constexpr std::string_view kStandardStream = "-";

/// What the library takes for it, on every system.
inline constexpr std::string_view kStandardInput = "/dev/stdin";

/// What comes before a channel's name where a file's could stand.
inline constexpr std::string_view kChannelPrefix = "channel:";

/// The array of a frame that holds a scan.
inline constexpr std::string_view kPointsArray = "points";

std::filesystem::path input_path(const std::string& input);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Whether its extension is that of a point cloud, even one that cannot be read.
bool named_like_a_scan(const std::filesystem::path& path);

/// `paths`, with its tiles in place of each folder.
std::vector<std::filesystem::path> open_folders(const std::vector<std::filesystem::path>& paths);

/// At any depth. The file need not exist.
bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder);

/// Throws `UsageError` if `output` is no file name, or if writing there would destroy points.
void check_output_name(const std::string& output, const std::vector<std::string>& inputs,
                       bool json);

}  // namespace cistern::cli
