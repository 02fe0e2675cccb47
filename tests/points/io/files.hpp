#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cistern/points/io/read_points.hpp"
#include "cistern/points/voxel.hpp"
#include "support/clouds.hpp"

namespace cistern::test {

/// An empty folder that is removed with all that it holds.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  /// Makes or replaces a file, and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;

  /// The names of everything in the folder, sorted.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string content_of(const std::filesystem::path& path);

/// `text` with `to` for every `from`. Throws if there is none, so that a test cannot miss its mark.
std::string replaced(std::string text, std::string_view from, std::string_view to);

Points<double> points_of(const PointCloud& cloud);

/// The points that `read_points` finds in a file of this content and name.
Points<double> points_in(std::string_view content, std::string_view name = "scan");

/// The message with which `read_points` refuses such a file, less the file's name. The test fails
/// unless that is a `FormatError` of one printable line that starts with the name.
std::string refusal_of(std::string_view content, std::string_view name = "scan");

/// The rows of a grid's CSV.
std::vector<Voxel> parse_csv(const std::string& text);

}  // namespace cistern::test
