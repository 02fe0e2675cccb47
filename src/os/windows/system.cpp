#include "os/windows/system.hpp"

#include <algorithm>
#include <cwchar>
#include <random>

namespace cistern::os {

void throw_error(std::errc code) { throw std::system_error(std::make_error_code(code)); }

void throw_error(DWORD code) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: throw_error(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED: throw_error(std::errc::permission_denied);
    case ERROR_TOO_MANY_OPEN_FILES: throw_error(std::errc::too_many_files_open);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: throw_error(std::errc::no_space_on_device);
    case ERROR_COMMITMENT_LIMIT:
    case ERROR_NO_SYSTEM_RESOURCES:
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: throw_error(std::errc::not_enough_memory);
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: throw_error(std::errc::broken_pipe);
    default: throw std::system_error(static_cast<int>(code), std::system_category());
  }
}

Object require(HANDLE handle) {
  Object object = own(handle);
  if (!object) throw_error();
  return object;
}

DWORD milliseconds_until(Deadline deadline) {
  const Deadline now = Deadline::clock::now();
  if (deadline <= now) return 0;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now);
  return static_cast<DWORD>(std::min<std::int64_t>(left.count(), INFINITE));
}

std::wstring hex_digits(std::uint64_t number) {
  std::wstring digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += L"0123456789abcdef"[number >> shift & 15];
  return digits;
}

std::uint64_t random_number() {
  std::random_device entropy;
  return std::uint64_t{entropy()} << 32 | entropy();
}

std::uint64_t hex_after(std::wstring_view label, const std::wstring& text) {
  const std::size_t at = text.rfind(label);
  return at == std::wstring::npos ? 0 : std::wcstoull(&text[at + label.size()], nullptr, 16);
}

}  // namespace cistern::os
