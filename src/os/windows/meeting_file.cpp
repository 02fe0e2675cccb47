#include "os/meeting_file.hpp"

#include <userenv.h>
#include <array>

#include "os/windows/files.hpp"

namespace cistern::os {
namespace {

constexpr DWORD kUse = GENERIC_READ | GENERIC_WRITE;
constexpr DWORD kNoLinks = FILE_FLAG_OPEN_REPARSE_POINT;

// The turn is lock 0. A mark is an exclusive lock behind it, and a look at one a short shared lock.
constexpr std::uint64_t kTurn = 0;

// A file's name ignores case, and "nul" or "com1" before its first dot names a device.
constexpr char kNoDevice = '_';
constexpr char kCapital = '^';

}  // namespace

MeetingFile::MeetingFile(const std::filesystem::path& path)
    : handle_(
          handle_of(require(open_file(path, kUse, OPEN_ALWAYS, kNoLinks).release()).release())) {}

std::optional<MeetingFile> MeetingFile::existing(const std::filesystem::path& path) {
  Object opened = open_file(path, kUse, OPEN_EXISTING, kNoLinks);
  if (!opened && GetLastError() == ERROR_FILE_NOT_FOUND) return std::nullopt;
  if (!opened) throw_error();
  MeetingFile file;
  file.handle_ = handle_of(opened.release());
  return file;
}

// A file that is mapped cannot be deleted, but it can step aside and go with its last handle.
void MeetingFile::remove(const std::filesystem::path& path) {
  const Object file = open_file(path, DELETE, OPEN_EXISTING, kNoLinks);
  if (!file) throw_error();
  const std::filesystem::path aside =
      path.parent_path() / (L".removed-" + hex_digits(random_number()));
  rename_over(file.get(), aside);
  open_file(aside, DELETE, OPEN_EXISTING, kNoLinks | FILE_FLAG_DELETE_ON_CLOSE);
}

MeetingFile::~MeetingFile() {
  if (handle_ < 0) return;
  // Closing lets go of locks too, but Windows does not promise when.
  if (mark_) unlock(win32(handle_), 1 + *mark_);
  if (has_turn_) unlock(win32(handle_), kTurn);
  CloseHandle(win32(handle_));
}

std::size_t MeetingFile::size_bytes() const {
  LARGE_INTEGER size{};
  check(GetFileSizeEx(win32(handle_), &size));
  return size.QuadPart;
}

bool MeetingFile::has_name(const std::filesystem::path& path) const {
  const std::optional<MeetingFile> named = existing(path);
  return named && identity_of(win32(named->handle_)) == identity_of(win32(handle_));
}

void MeetingFile::grow(std::size_t size_bytes) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size_bytes);
  check(SetFileInformationByHandle(win32(handle_), FileEndOfFileInfo, &end, sizeof end));
}

bool MeetingFile::take_turn(Deadline deadline) {
  return has_turn_ = lock_by(win32(handle_), kTurn, deadline);
}

void MeetingFile::mark(std::size_t number) {
  // Its last owner may be just leaving.
  if (!lock_by(win32(handle_), 1 + number, Deadline::clock::now() + std::chrono::seconds(5))) {
    throw_error(ERROR_LOCK_VIOLATION);
  }
  mark_ = number;
}

bool MeetingFile::marked(std::size_t number) const try {
  if (number == mark_) return false;
  if (!try_lock(win32(handle_), 1 + number, false)) return true;
  unlock(win32(handle_), 1 + number);
  return false;
} catch (const std::system_error&) {
  return true;
}

// Not LOCALAPPDATA or TEMP, which differ between a desktop, ssh and a service.
std::filesystem::path meeting_folder() {
  HANDLE opened = nullptr;
  check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened));
  const Object token(opened);
  std::array<wchar_t, MAX_PATH> profile{};
  DWORD room = profile.size();
  check(GetUserProfileDirectoryW(opened, profile.data(), &room));
  return std::filesystem::path(profile.data()) / "AppData" / "Local";
}

std::string to_file_name(std::string_view text) {
  std::string name(1, kNoDevice);
  for (const char c : text) {
    if (c >= 'A' && c <= 'Z') name += kCapital;
    name += c;
  }
  return name;
}

std::string from_file_name(std::string_view name) {
  if (!name.starts_with(kNoDevice)) return {};
  std::string text(name.substr(1));
  std::erase(text, kCapital);
  return text;
}

}  // namespace cistern::os
