#include "os/meeting_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "os/linux/descriptor.hpp"

namespace cistern::os {
namespace {

constexpr int kOpening = O_RDWR | O_CLOEXEC | O_NOFOLLOW;

/// The turn is a lock on the first byte, and the marks are shared locks on those behind it.
struct flock lock_on(std::size_t byte, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(byte), .l_len = 1};
}

bool set_lock(Handle file, std::size_t byte, short type) {
  const struct flock lock = lock_on(byte, type);
  return fcntl(static_cast<int>(file), F_OFD_SETLK, &lock) == 0;
}

struct stat status_of(Handle file) {
  struct stat status {};
  system_call([&] { return fstat(static_cast<int>(file), &status); });
  return status;
}

}  // namespace

MeetingFile::MeetingFile(const std::filesystem::path& path)
    : handle_(
          system_call([&] { return open(path.c_str(), kOpening | O_CREAT, S_IRUSR | S_IWUSR); })) {}

std::optional<MeetingFile> MeetingFile::existing(const std::filesystem::path& path) {
  MeetingFile file;
  file.handle_ = open(path.c_str(), kOpening);
  if (file.handle_ >= 0) return file;
  if (errno != ENOENT) throw_error(errno);
  return std::nullopt;
}

void MeetingFile::remove(const std::filesystem::path& path) { std::filesystem::remove(path); }

MeetingFile::~MeetingFile() {
  if (handle_ < 0) return;
  if (has_turn_) set_lock(handle_, 0, F_UNLCK);  // A forked child may keep it open.
  close(static_cast<int>(handle_));
}

std::size_t MeetingFile::size_bytes() const { return status_of(handle_).st_size; }

bool MeetingFile::has_name(const std::filesystem::path& /*path*/) const {
  return status_of(handle_).st_nlink != 0;
}

void MeetingFile::grow(std::size_t size_bytes) {
  const int error = posix_fallocate(static_cast<int>(handle_), 0, static_cast<off_t>(size_bytes));
  if (error != 0) throw_error(error);
}

bool MeetingFile::take_turn(Deadline deadline) {
  while (!set_lock(handle_, 0, F_WRLCK)) {
    if (errno != EAGAIN && errno != EACCES && errno != EINTR) throw_error(errno);
    if (Deadline::clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return has_turn_ = true;
}

void MeetingFile::mark(std::size_t number) {
  if (!set_lock(handle_, 1 + number, F_RDLCK)) throw_error(errno);
  mark_ = number;
  flock(static_cast<int>(handle_), LOCK_SH | LOCK_NB);  // The kind that systemd-tmpfiles heeds.
}

bool MeetingFile::marked(std::size_t number) const {
  struct flock lock = lock_on(1 + number, F_WRLCK);
  return fcntl(static_cast<int>(handle_), F_OFD_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

// Not TMPDIR or XDG_RUNTIME_DIR, which differ between a login shell, ssh and a service.
std::filesystem::path meeting_folder() { return "/tmp"; }

std::string to_file_name(std::string_view text) { return std::string(text); }

std::string from_file_name(std::string_view name) { return std::string(name); }

}  // namespace cistern::os
