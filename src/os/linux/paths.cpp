#include "os/paths.hpp"

namespace cistern::os {

std::filesystem::path real_path(const std::filesystem::path& path) { return canonical(path); }

}  // namespace cistern::os
