#include "support/temp_folder.hpp"

#include <algorithm>
#include <fstream>
#include <random>

namespace cistern::test {

namespace fs = std::filesystem;

TempFolder::TempFolder() {
  // Every test of a file is thereby one of a path that no old code page can spell.
  std::random_device entropy;
  do {
    path_ = fs::temp_directory_path() / u8"cistern-test-é点-" += std::to_string(entropy());
  } while (!fs::create_directory(path_));
  fs::permissions(path_, fs::perms::owner_all);
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(std::string_view name, std::string_view content) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::vector<std::string> TempFolder::names() const {
  std::vector<std::string> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    found.push_back(entry.path().filename().string());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace cistern::test
