#include "support/data.hpp"

#include <cstdlib>

namespace cistern::test {

std::optional<std::filesystem::path> data_folder() {
  const char* chosen = std::getenv("CISTERN_DATA");
  const std::filesystem::path folder = chosen != nullptr ? chosen : "../shared/data";
  if (!std::filesystem::exists(folder / "expected" / "summary.tsv")) return std::nullopt;
  return std::filesystem::absolute(folder);
}

}  // namespace cistern::test
