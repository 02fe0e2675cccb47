#include "support/system.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace cistern::test {

namespace fs = std::filesystem;

void set_variable(const char* name, const fs::path& value) {
  value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
}

bool becomes_ready(const NativeHandle& handle, std::chrono::milliseconds timeout) {
  pollfd watched{.fd = static_cast<int>(handle.get()), .events = POLLIN};
  return poll(&watched, 1, static_cast<int>(timeout.count())) == 1;
}

bool is_inherited(const NativeHandle& handle) {
  return fcntl(static_cast<int>(handle.get()), F_GETFD) != FD_CLOEXEC;
}

fs::path null_device() { return "/dev/null"; }

NativeHandle open_null_device() { return NativeHandle(open("/dev/null", O_RDWR | O_CLOEXEC)); }

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size());
  return name.data();
}

std::size_t thread_count() { return std::distance(fs::directory_iterator("/proc/self/task"), {}); }

bool is_private(const fs::path& folder) {
  return status(folder).permissions() == fs::perms::owner_all;
}

void open_to_everyone(const fs::path& folder) { permissions(folder, fs::perms::all); }

bool has_posix_files() { return true; }

void make_fifo(const fs::path& path) { ASSERT_EQ(mkfifo(path.c_str(), 0600), 0); }

bool may_write_any_file() { return geteuid() == 0; }

bool under_wine() { return false; }

std::string emulator() { return CISTERN_EMULATOR; }

}  // namespace cistern::test
