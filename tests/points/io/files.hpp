#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cistern/points/io/read_points.hpp"
#include "cistern/points/voxel.hpp"
#include "support/clouds.hpp"
#include "support/file_content.hpp"
#include "support/temp_folder.hpp"

namespace cistern::test {

/// `text` with `to` for every `from`. Throws if there is none, so that a test cannot miss its mark.
std::string replaced(std::string text, std::string_view from, std::string_view to);

Points<double> points_of(const PointCloud& cloud);

/// The points that `read_points` finds in a file of this content and name.
Points<double> points_in(std::string_view content, std::string_view name = "scan");

/// The points that a `PointReader` for each of so many parts gives, in chunks of this size.
Points<double> points_in_parts(const std::filesystem::path& path, std::size_t parts,
                               std::size_t chunk_bytes);

/// The message with which `read_points` refuses such a file, less the file's name. The test fails
/// unless that is a `FormatError` of one printable line that starts with the name.
std::string refusal_of(std::string_view content, std::string_view name = "scan");

/// The rows of a grid's CSV.
std::vector<Voxel> parse_csv(const std::string& text);

}  // namespace cistern::test
