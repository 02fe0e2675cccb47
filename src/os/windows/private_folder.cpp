#include "os/private_folder.hpp"

#include <stdexcept>

#include "os/environment.hpp"
#include "os/windows/files.hpp"
#include "os/windows/user.hpp"

namespace cistern::os {

namespace fs = std::filesystem;

fs::path private_folder(const fs::path& parent, std::string_view stem) {
  // The last part of the identifier is the user's number, as short as a path needs it.
  fs::path folder = full_name(parent) / stem;
  folder += this_user().substr(this_user().rfind(L'-'));
  fs::create_directories(parent);
  if (CreateDirectoryW(folder.c_str(), for_this_user()) == FALSE &&
      GetLastError() != ERROR_ALREADY_EXISTS) {
    throw_error();
  }
  const Object opened = open_file(folder, READ_CONTROL, OPEN_EXISTING,
                                  FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
  const Access access = opened ? access_to(opened.get()) : Access();
  const DWORD kind = GetFileAttributesW(folder.c_str()) &
                     (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
  if (kind != FILE_ATTRIBUTE_DIRECTORY || !access.own) {
    throw std::runtime_error(folder.string() + " is not a folder of this user's; remove it");
  }
  if (access.others_write) {
    throw std::runtime_error("other users can write to " + folder.string() + "; remove it");
  }
  return folder;
}

fs::path user_cache_folder() { return environment_path("LOCALAPPDATA"); }

TemporaryFolder::TemporaryFolder(const fs::path& parent, std::string_view prefix)
    : path_(full_name(parent) / prefix += hex_digits(random_number())) {
  check(CreateDirectoryW(path_.c_str(), for_this_user()));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cistern::os
