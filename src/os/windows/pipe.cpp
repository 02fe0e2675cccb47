#include "os/windows/pipe.hpp"

#include <winternl.h>
#include <array>

#include "os/windows/user.hpp"

namespace cistern::os {
namespace {

constexpr std::wstring_view kPipeLabel = L"cistern-pipe-";
constexpr DWORD kPipeMode = PIPE_READMODE_MESSAGE | PIPE_NOWAIT;
/// An unusual size, by which an end is known even when it has lost its name with its peer.
constexpr DWORD kPipeBytes = 68 << 10;

std::uint64_t start_time(HANDLE process) {
  FILETIME start{};
  FILETIME other{};
  check(GetProcessTimes(process, &start, &other, &other, &other));
  return std::uint64_t{start.dwHighDateTime} << 32 | start.dwLowDateTime;
}

/// From `kPipeLabel` on. Empty for any other pipe.
std::wstring name_of(HANDLE pipe) {
  struct {
    DWORD size_bytes;
    std::array<wchar_t, 128> text;
  } name{};
  if (GetFileInformationByHandleEx(pipe, FileNameInfo, &name, sizeof name) == FALSE) return {};
  const std::wstring_view whole(name.text.data(), name.size_bytes / sizeof(wchar_t));
  return std::wstring(whole.substr(std::min(whole.find(kPipeLabel), whole.size())));
}

bool is_last_handle(HANDLE handle) {
  PUBLIC_OBJECT_BASIC_INFORMATION info{};
  return NtQueryObject(handle, ObjectBasicInformation, &info, sizeof info, nullptr) == 0 &&
         info.HandleCount == 1;
}

}  // namespace

std::wstring new_pipe_name() {
  return LR"(\\.\pipe\)" + std::wstring(kPipeLabel) + hex_digits(start_time(GetCurrentProcess())) +
         L'-' + hex_digits(random_number());
}

Object make_pipe(const std::wstring& name) {
  return require(CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                  PIPE_TYPE_MESSAGE | PIPE_REJECT_REMOTE_CLIENTS | kPipeMode, 1,
                                  kPipeBytes, kPipeBytes, 0, for_this_user()));
}

Object open_pipe(const std::wstring& name) {
  // Its maker may learn who calls, but not act as them.
  Object pipe =
      own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                      SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr));
  DWORD mode = kPipeMode;
  if (pipe) check(SetNamedPipeHandleState(pipe.get(), &mode, nullptr, nullptr));
  return pipe;
}

bool is_own_pipe(HANDLE handle) noexcept {
  DWORD flags = 0;
  DWORD size_bytes = 0;
  return GetFileType(handle) == FILE_TYPE_PIPE &&
         GetNamedPipeInfo(handle, &flags, &size_bytes, nullptr, nullptr) != FALSE &&
         (flags & PIPE_TYPE_MESSAGE) != 0 && size_bytes == kPipeBytes;
}

ProcessIdentity maker_of(HANDLE pipe) {
  ULONG id = 0;
  check(GetNamedPipeServerProcessId(pipe, &id));
  return {id, hex_after(kPipeLabel, name_of(pipe))};
}

PipeMaker::PipeMaker(const ProcessIdentity& identity)
    : process_(OpenProcess(PROCESS_DUP_HANDLE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE,
                           static_cast<DWORD>(identity.id))) {
  if (!process_ && GetLastError() != ERROR_INVALID_PARAMETER) throw_error();
  if (!process_ || start_time(process()) != identity.start_time)
    throw_error(std::errc::broken_pipe);
}

// A process that is ending refuses access to its handles.

HANDLE PipeMaker::hold(HANDLE handle) const {
  HANDLE held = nullptr;
  if (DuplicateHandle(GetCurrentProcess(), handle, process(), &held, 0, FALSE,
                      DUPLICATE_SAME_ACCESS) == FALSE) {
    throw_error(GetLastError() == ERROR_ACCESS_DENIED ? ERROR_BROKEN_PIPE : GetLastError());
  }
  return held;
}

Object PipeMaker::fetch(HANDLE held) const {
  HANDLE copy = nullptr;
  if (DuplicateHandle(process(), held, GetCurrentProcess(), &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS) == FALSE) {
    throw_error(std::errc::broken_pipe);
  }
  return Object(copy);
}

void PipeMaker::let_go(HANDLE held) const noexcept {
  DuplicateHandle(process(), held, nullptr, nullptr, 0, FALSE, DUPLICATE_CLOSE_SOURCE);
}

PipeTurn::PipeTurn(HANDLE pipe)
    : mutex_(CreateMutexW(for_this_user(), FALSE, (LR"(Global\)" + name_of(pipe)).c_str())) {
  constexpr DWORD kPatienceMs = 100;
  if (mutex_ && WaitForSingleObject(mutex_.get(), kPatienceMs) == WAIT_TIMEOUT) mutex_.reset();
}

PipeTurn::~PipeTurn() {
  if (mutex_) ReleaseMutex(mutex_.get());
}

bool discard_message(HANDLE pipe) {
  const auto read = [&](void* to, DWORD room) {
    DWORD count = 0;
    return ReadFile(pipe, to, room, &count, nullptr) != FALSE ? ERROR_SUCCESS : GetLastError();
  };
  Envelope envelope;
  DWORD outcome = read(&envelope, sizeof envelope);
  const bool has_handle = outcome == ERROR_MORE_DATA && envelope.magic == Envelope::kMagic;
  for (std::array<std::byte, 512> rest; outcome == ERROR_MORE_DATA;) {
    outcome = read(rest.data(), rest.size());
  }
  try {
    if (has_handle) PipeMaker(envelope.maker).let_go(envelope.held);
  } catch (const std::system_error&) {
    // It has gone with the maker.
  }
  return outcome == ERROR_SUCCESS;
}

void close_pipe(HANDLE pipe) noexcept {
  const PipeTurn turn(pipe);
  if (is_last_handle(pipe)) {
    while (discard_message(pipe)) continue;
  }
  CloseHandle(pipe);
}

}  // namespace cistern::os
