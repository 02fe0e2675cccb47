#include "os/input_file.hpp"

#include <algorithm>

#include "os/windows/files.hpp"

namespace cistern::os {
namespace {

/// From `offset_bytes` on, or else from where the pipe is.
std::size_t read_fully(HANDLE file, std::optional<std::uint64_t> offset_bytes, std::span<char> to) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;  // Network drives refuse much more.
  std::size_t filled = 0;
  while (filled < to.size()) {
    const std::uint64_t at = offset_bytes.value_or(0) + filled;
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(at);
    place.OffsetHigh = static_cast<DWORD>(at >> 32);
    DWORD count = 0;
    const auto wanted = static_cast<DWORD>(std::min(to.size() - filled, kMostBytes));
    if (ReadFile(file, &to[filled], wanted, &count, offset_bytes ? &place : nullptr) == FALSE) {
      const DWORD error = GetLastError();
      if (error == ERROR_HANDLE_EOF || error == ERROR_BROKEN_PIPE) break;
      if (error != ERROR_MORE_DATA) throw_error(error);
    }
    // A pipe passes on a write of nothing, which is not its end while it answers.
    if (count == 0 && PeekNamedPipe(file, nullptr, 0, nullptr, nullptr, nullptr) == FALSE) break;
    filled += count;
  }
  return filled;
}

}  // namespace

struct InputFile::State {
  Object file;
  std::optional<std::uint64_t> size_bytes;
  std::uint64_t position = 0;  // A read at an offset moves the system's.
};

InputFile::InputFile(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  state_->file = path == "/dev/stdin" ? standard_stream(STD_INPUT_HANDLE)
                                      : open_file(path, GENERIC_READ, OPEN_EXISTING);
  if (!state_->file) throw_unopened(path);
  if (GetFileType(state_->file.get()) != FILE_TYPE_DISK) return;
  LARGE_INTEGER size{};
  check(GetFileSizeEx(state_->file.get(), &size));
  state_->size_bytes = size.QuadPart;
}

InputFile::~InputFile() = default;

std::optional<std::uint64_t> InputFile::size_bytes() const { return state_->size_bytes; }

std::size_t InputFile::read(std::span<char> to) {
  if (!state_->size_bytes) return read_fully(state_->file.get(), std::nullopt, to);
  const std::size_t count = read_at(state_->position, to);
  state_->position += count;
  return count;
}

std::size_t InputFile::read_at(std::uint64_t offset_bytes, std::span<char> to) const {
  return read_fully(state_->file.get(), offset_bytes, to);
}

}  // namespace cistern::os
