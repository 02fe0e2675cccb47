#include "os/windows/files.hpp"

#include <cstring>
#include <vector>

namespace cistern::os {
namespace {

OVERLAPPED place_of_lock(std::uint64_t number) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(number);
  place.OffsetHigh = 1U << 30 | static_cast<DWORD>(number >> 32);
  return place;
}

}  // namespace

std::filesystem::path full_name(const std::filesystem::path& path) {
  return text_from(
      [&](wchar_t* to, DWORD room) { return GetFullPathNameW(path.c_str(), room, to, nullptr); });
}

std::optional<std::filesystem::path> real_name(HANDLE file) {
  constexpr std::wstring_view kOnDrive = LR"(\\?\)";
  constexpr std::wstring_view kOnServer = LR"(\\?\UNC\)";
  const std::wstring name = text_from([&](wchar_t* to, DWORD room) {
    return GetFinalPathNameByHandleW(file, to, room, FILE_NAME_NORMALIZED);
  });
  if (name.starts_with(kOnServer)) return LR"(\\)" + name.substr(kOnServer.size());
  if (name.starts_with(kOnDrive)) return name.substr(kOnDrive.size());
  return std::nullopt;
}

Object open_file(const std::filesystem::path& path, DWORD access, DWORD creation, DWORD flags) {
  return own(CreateFileW(path.c_str(), access, kShareAll, nullptr, creation, flags, nullptr));
}

void throw_unopened(const std::filesystem::path& path) {
  const DWORD error = GetLastError();
  if (std::error_code unknown; is_directory(path, unknown)) throw_error(std::errc::is_a_directory);
  throw_error(error);
}

Object standard_stream(DWORD which) {
  const HANDLE stream = GetStdHandle(which);
  if (stream == INVALID_HANDLE_VALUE) throw_error(std::errc::bad_file_descriptor);
  return Object(win32(duplicate_handle(handle_of(stream))));
}

std::uint64_t identity_of(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION info{};
  check(GetFileInformationByHandle(file, &info));
  constexpr std::uint64_t kSpread = 0x9e3779b97f4a7c15;
  return (std::uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow) +
         kSpread * info.dwVolumeSerialNumber;
}

void rename_over(HANDLE file, const std::filesystem::path& name) {
  const std::wstring text = full_name(name);
  const auto text_bytes = static_cast<DWORD>(text.size() * sizeof(wchar_t));
  std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + text_bytes);
  const auto size = static_cast<DWORD>(request.size());
  auto* info = new (request.data()) FILE_RENAME_INFO{.FileNameLength = text_bytes};
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], text.data(), text_bytes);

  // NTFS, since Windows 10, replaces even a file that is open. MinGW lacks the names.
  constexpr auto kRenameWithFlags = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceAsPosixDoes = 3;
  std::memcpy(request.data(), &kReplaceAsPosixDoes, sizeof(DWORD));
  if (SetFileInformationByHandle(file, kRenameWithFlags, info, size) != FALSE) return;
  info->ReplaceIfExists = TRUE;
  check(SetFileInformationByHandle(file, FileRenameInfo, info, size));
}

bool try_lock(HANDLE file, std::uint64_t number, bool exclusive) {
  OVERLAPPED place = place_of_lock(number);
  const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
  if (LockFileEx(file, flags, 0, 1, 0, &place) != FALSE) return true;
  if (GetLastError() != ERROR_LOCK_VIOLATION) throw_error();
  return false;
}

void unlock(HANDLE file, std::uint64_t number) noexcept {
  OVERLAPPED place = place_of_lock(number);
  UnlockFileEx(file, 0, 1, 0, &place);
}

bool lock_by(HANDLE file, std::uint64_t number, Deadline deadline) {
  while (!try_lock(file, number, true)) {
    if (Deadline::clock::now() >= deadline) return false;
    Sleep(1);
  }
  return true;
}

}  // namespace cistern::os
