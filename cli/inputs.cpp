#include "inputs.hpp"

#include <algorithm>
#include <array>
#include <locale>

namespace cistern::cli {

std::filesystem::path input_path(const std::string& input) {
  return input == kStandardStream ? "/dev/stdin" : input;
}

bool named_like_a_scan(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = std::tolower(c, std::locale::classic());
  constexpr std::array kScans = {".pcd", ".ply", ".bin", ".las", ".laz", ".e57"};
  return std::ranges::find(kScans, extension) != kScans.end();
}

}  // namespace cistern::cli
