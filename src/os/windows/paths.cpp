#include "os/paths.hpp"

#include "os/windows/files.hpp"

namespace cistern::os {

std::filesystem::path real_path(const std::filesystem::path& path) try {
  const Object file = open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) throw_error();
  return real_name(file.get()).value_or(full_name(path));
} catch (const std::system_error& error) {
  throw std::filesystem::filesystem_error("real_path", path, error.code());
}

}  // namespace cistern::os
