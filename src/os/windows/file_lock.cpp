#include "os/file_lock.hpp"

#include "os/windows/files.hpp"

namespace cistern::os {

FileLock::FileLock(const std::filesystem::path& file, std::uint32_t number,
                   std::chrono::seconds patience)
    : handle_(handle_of(open_file(file, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS).release())) {
  try {
    lock_by(win32(handle_), number, Deadline::clock::now() + patience);
  } catch (const std::system_error&) {
    // The caller goes on without it.
  }
}

FileLock::~FileLock() { own(win32(handle_)); }

}  // namespace cistern::os
