#include "os/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "os/linux/descriptor.hpp"

namespace cistern::os {
namespace {

int open_to_read(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // A socket, which some parents give a child in place of a pipe, cannot be opened by name.
  const bool on_socket = file < 0 && errno == ENXIO && path == "/dev/stdin";
  return on_socket ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : file;
}

/// Calls `read_some` with the number of bytes so far, until there are `size_bytes` or no more.
template <class Read>
std::size_t read_fully(std::size_t size_bytes, Read read_some) {
  std::size_t filled = 0;
  while (filled < size_bytes) {
    const ssize_t count = system_call([&] { return read_some(filled); });
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

}  // namespace

struct InputFile::State {
  Descriptor file;
  std::optional<std::uint64_t> size_bytes;
};

InputFile::InputFile(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  state_->file = Descriptor(system_call([&] { return open_to_read(path); }));
  struct stat status {};
  system_call([&] { return fstat(state_->file.get(), &status); });
  if (S_ISDIR(status.st_mode)) throw_error(EISDIR);
  if (S_ISREG(status.st_mode)) state_->size_bytes = status.st_size;
}

InputFile::~InputFile() = default;

std::optional<std::uint64_t> InputFile::size_bytes() const { return state_->size_bytes; }

std::size_t InputFile::read(std::span<char> to) {
  return read_fully(to.size(), [&](std::size_t filled) {
    return ::read(state_->file.get(), to.data() + filled, to.size() - filled);
  });
}

std::size_t InputFile::read_at(std::uint64_t offset_bytes, std::span<char> to) const {
  return read_fully(to.size(), [&](std::size_t filled) {
    return pread(state_->file.get(), to.data() + filled, to.size() - filled,
                 static_cast<off_t>(offset_bytes + filled));
  });
}

}  // namespace cistern::os
