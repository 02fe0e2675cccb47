#include "support/file_content.hpp"

#include <fstream>
#include <sstream>

namespace cistern::test {

std::string content_of(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace cistern::test
