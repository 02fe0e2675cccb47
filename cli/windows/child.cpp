#include "child.hpp"

#include <fmt/core.h>
#include <windows.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>

#include "paths.hpp"

namespace cistern::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMaxTextBytes = 4096;

HANDLE win32(const NativeHandle& handle) {
  return reinterpret_cast<HANDLE>(handle.get());  // NOLINT(performance-no-int-to-ptr)
}

NativeHandle owned(HANDLE handle) {
  return handle != nullptr ? NativeHandle(reinterpret_cast<std::intptr_t>(handle)) : NativeHandle();
}

void require_started(bool succeeded) {
  if (succeeded) return;
  throw IoError("cannot start a process: ",
                std::system_category().message(static_cast<int>(GetLastError())));
}

NativeHandle inheritable(HANDLE handle) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE,
                  DUPLICATE_SAME_ACCESS);
  return owned(copy);
}

/// An event that stands for SIGTERM. Whichever of the two processes comes first makes it.
NativeHandle interruption_of(DWORD id) {
  return owned(CreateEventW(nullptr, TRUE, FALSE, (L"cistern-end-" + std::to_wstring(id)).c_str()));
}

/// The system kills its processes when this one has ended.
HANDLE family() {
  static const HANDLE job = [] {
    const HANDLE made = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION rules{};
    rules.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(made, JobObjectExtendedLimitInformation, &rules, sizeof rules);
    return made;
  }();
  return job;
}

/// Backslashes count double before a quotation mark, and only there.
std::wstring command_line(const std::vector<std::string>& arguments) {
  std::string line = "cistern";
  for (const std::string& argument : arguments) {
    line += " \"";
    for (const char c : argument + '"') {
      if (c == '"') line.append(line.size() - 1 - line.find_last_not_of('\\'), '\\') += '\\';
      line += c;
    }
    line.erase(line.size() - 2, 1);  // The last mark is not part of the argument.
  }
  return path_of(line);
}

/// The connection is the child's standard input, so it needs no argument.
PROCESS_INFORMATION spawn(const std::vector<std::string>& arguments, HANDLE connection) {
  const NativeHandle input = inheritable(connection);
  const NativeHandle messages = inheritable(GetStdHandle(STD_ERROR_HANDLE));
  require_started(input.valid());

  // Without this list it would also inherit the connections of children that start beside it.
  std::array<HANDLE, 2> inherited = {win32(input), win32(messages)};
  SIZE_T list_bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> list(list_bytes);
  STARTUPINFOEXW start = {
      .StartupInfo = {.cb = sizeof start,
                      .dwFlags = STARTF_USESTDHANDLES,
                      .hStdInput = inherited[0],
                      .hStdOutput = inherited[1],
                      .hStdError = inherited[1]},
      .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data())};
  InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &list_bytes);
  UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            inherited.data(), (messages.valid() ? 2 : 1) * sizeof(HANDLE), nullptr,
                            nullptr);

  std::vector<wchar_t> program(32768);
  GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size()));
  PROCESS_INFORMATION child{};
  const BOOL started =
      CreateProcessW(program.data(), command_line(arguments).data(), nullptr, nullptr, TRUE,
                     EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED, nullptr, nullptr,
                     &start.StartupInfo, &child);
  require_started(started != FALSE);
  DeleteProcThreadAttributeList(start.lpAttributeList);
  AssignProcessToJobObject(family(), child.hProcess);
  return child;
}

}  // namespace

void fill_standard_streams() {}  // No handle takes the place of a closed one.

Child::Child(std::vector<std::string> arguments)
    : Child(std::move(arguments), HandleSocket::pair()) {}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Linux edits them.
Child::Child(std::vector<std::string> arguments, std::pair<HandleSocket, HandleSocket> ends)
    : socket_(std::move(ends.first)) {
  const PROCESS_INFORMATION child = spawn(arguments, win32(ends.second.native()));
  process_ = owned(child.hProcess);
  interruption_ = interruption_of(child.dwProcessId);
  id_ = child.dwProcessId;
  ResumeThread(win32(owned(child.hThread)));
}

Child::~Child() {
  if (!id_) return;
  TerminateProcess(win32(process_), 1);
  reap();
}

std::optional<std::string> Child::try_hear(std::chrono::milliseconds patience) {
  std::string text(kMaxTextBytes, '\0');
  DWORD size = 0;
  for (const auto deadline = Clock::now() + patience;
       ReadFile(win32(socket_.native()), text.data(), kMaxTextBytes, &size, nullptr) == FALSE;
       Sleep(1)) {
    if (GetLastError() != ERROR_NO_DATA) throw ChildLost(reap().value_or("hung up"));
    if (Clock::now() >= deadline) return std::nullopt;
  }
  text.resize(size);
  return text;
}

void Child::interrupt() { SetEvent(win32(interruption_)); }

std::optional<std::string> Child::reap() {
  // A process that is stuck in a driver may not even die of TerminateProcess.
  if (!id_ || WaitForSingleObject(win32(process_), 1000) != WAIT_OBJECT_0) return std::nullopt;
  id_.reset();
  DWORD status = 0;
  GetExitCodeProcess(win32(process_), &status);
  return status < 256 ? fmt::format("exited with status {}", status)
                      : fmt::format("died of exception {:#x}", status);
}

Parent::Parent() : socket_(owned(GetStdHandle(STD_INPUT_HANDLE))) {
  std::thread([interruption = interruption_of(GetCurrentProcessId())] {
    if (WaitForSingleObject(win32(interruption), INFINITE) == WAIT_OBJECT_0) std::raise(SIGTERM);
  }).detach();
}

void Parent::tell(std::string_view text) {
  const auto size = static_cast<DWORD>(std::min(text.size(), kMaxTextBytes));
  for (DWORD count = 0;; Sleep(1)) {  // A full pipe takes nothing.
    if (WriteFile(win32(socket_.native()), text.data(), size, &count, nullptr) == FALSE) {
      throw IoError("the parent process has gone");
    }
    if (count != 0) return;
  }
}

}  // namespace cistern::cli
