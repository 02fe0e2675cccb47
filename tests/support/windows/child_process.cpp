#include "support/child_process.hpp"

#include <csignal>
#include <filesystem>
#include <mutex>

#include "os/environment.hpp"
#include "os/library.hpp"
#include "support/system.hpp"
#include "support/windows/win32.hpp"

extern "C" LONG NTAPI NtSuspendProcess(HANDLE process);  // NOLINT(readability-identifier-naming)
extern "C" LONG NTAPI NtResumeProcess(HANDLE process);   // NOLINT(readability-identifier-naming)

namespace cistern::test {
namespace {

/// Its processes end with this one.
HANDLE family() {
  static const HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION rules = {{.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE}};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &rules, sizeof rules);
  return job;
}

/// Gives the variables their values, and the settings the old ones.
void swap_variables(std::vector<std::string>& settings) {
  for (std::string& setting : settings) {
    const std::string name = setting.substr(0, setting.find('='));
    const std::string old = os::environment_path(name.c_str()).string();
    set_variable(name.c_str(), setting.substr(name.size() + 1));
    setting.replace(name.size() + 1, std::string::npos, old);
  }
}

}  // namespace

void Peer::write(std::span<const std::byte> bytes) {
  DWORD count = 0;
  WriteFile(win32(values_), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  if (count == 0) throw PeerClosed("the peer cannot be told");
}

void Peer::read(std::span<std::byte> bytes) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  DWORD count = 0;
  while (ReadFile(win32(values_), bytes.data(), static_cast<DWORD>(bytes.size()), &count,
                  nullptr) == FALSE) {
    if (GetLastError() != ERROR_NO_DATA) throw PeerClosed("the peer has ended, or told too much");
    if (std::chrono::steady_clock::now() > deadline) throw IoError("the peer says nothing");
    Sleep(1);
  }
  if (count != bytes.size()) throw IoError("the peer told ", count, " bytes, not ", bytes.size());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): Linux edits them.
std::intptr_t ChildProcess::start(std::vector<std::string> arguments,
                                  std::vector<std::string> environment, Kept kept) {
  std::wstring line = L"test";
  for (const std::string& word : arguments)
    line += L" \"" + std::filesystem::path(word).native() + L'"';

  static std::mutex one_at_a_time;  // Or a child could inherit another's handles.
  const std::lock_guard lock(one_at_a_time);
  const auto pass_on = [&](DWORD flag) {
    for (const NativeHandle* handle : kept)
      SetHandleInformation(win32(*handle), HANDLE_FLAG_INHERIT, flag);
    swap_variables(environment);
  };
  pass_on(HANDLE_FLAG_INHERIT);
  STARTUPINFOW start = {.cb = sizeof start};
  PROCESS_INFORMATION child{};
  const BOOL started = CreateProcessW(os::Library::own_file().c_str(), line.data(), nullptr,
                                      nullptr, TRUE, 0, nullptr, nullptr, &start, &child);
  pass_on(0);
  if (started == FALSE) throw IoError("the child cannot start");
  AssignProcessToJobObject(family(), child.hProcess);
  CloseHandle(child.hThread);
  return os::handle_of(child.hProcess);
}

ChildProcess::~ChildProcess() {
  kill();
  CloseHandle(os::win32(id_));
}

int ChildProcess::wait() {
  WaitForSingleObject(os::win32(id_), INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(os::win32(id_), &status);
  return status_.emplace(status == EXCEPTION_ACCESS_VIOLATION ? -SIGSEGV
                                                              : static_cast<int>(status));
}

int ChildProcess::kill() {
  if (!status_) TerminateProcess(os::win32(id_), kKilled);
  return wait();
}

void ChildProcess::stop() { NtSuspendProcess(os::win32(id_)); }

void ChildProcess::resume() { NtResumeProcess(os::win32(id_)); }

void become_child() {}  // Its parent has put it in a job.

void expect_a_crash() {
  SetUnhandledExceptionFilter(
      [](EXCEPTION_POINTERS*) -> LONG { return EXCEPTION_EXECUTE_HANDLER; });
}

NativeHandle inherited_handle(const char* number) {
  NativeHandle handle(std::stoi(number));
  SetHandleInformation(win32(handle), HANDLE_FLAG_INHERIT, 0);
  return handle;
}

void kill_self() {
  while (true) TerminateProcess(GetCurrentProcess(), kKilled);
}

}  // namespace cistern::test
