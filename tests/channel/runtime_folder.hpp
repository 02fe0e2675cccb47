#pragma once

#include "support/system.hpp"
#include "support/temp_folder.hpp"

namespace cistern::test {

/// While it lives, the channels of this process and its children meet nobody else's.
class RuntimeFolder : public TempFolder {
 public:
  RuntimeFolder() { set_variable("CISTERN_RUNTIME_DIR", path()); }

  /// All but the folders, at any depth.
  std::vector<std::filesystem::path> files() const {
    std::vector<std::filesystem::path> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path())) {
      if (!entry.is_directory()) found.push_back(entry.path());
    }
    return found;
  }
};

}  // namespace cistern::test
