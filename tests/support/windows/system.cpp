#include "support/system.hpp"

#include <gtest/gtest.h>

#include "support/windows/win32.hpp"
// After windows.h.
#include <aclapi.h>
#include <sddl.h>
#include <tlhelp32.h>

#include <array>

namespace cistern::test {

namespace fs = std::filesystem;

void set_variable(const char* name, const fs::path& value) {
  _wputenv_s(fs::path(name).c_str(), value.c_str());
}

bool becomes_ready(const NativeHandle& handle, std::chrono::milliseconds timeout) {
  return WaitForSingleObject(win32(handle), static_cast<DWORD>(timeout.count())) == WAIT_OBJECT_0;
}

bool is_inherited(const NativeHandle& handle) {
  DWORD flags = 0;
  os::check(GetHandleInformation(win32(handle), &flags));
  return (flags & HANDLE_FLAG_INHERIT) != 0;
}

fs::path null_device() { return "NUL"; }

NativeHandle open_null_device() {
  return owned(
      CreateFileW(L"NUL", GENERIC_WRITE, os::kShareAll, nullptr, OPEN_EXISTING, 0, nullptr));
}

std::string machine_name() {
  std::array<char, 256> name{};
  DWORD room = name.size();
  GetComputerNameExA(ComputerNameDnsHostname, name.data(), &room);
  return name.data();
}

std::size_t thread_count() {
  const NativeHandle threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
  THREADENTRY32 thread = {.dwSize = sizeof thread};
  std::size_t count = 0;
  for (BOOL more = Thread32First(win32(threads), &thread); more != FALSE;
       more = Thread32Next(win32(threads), &thread)) {
    count += thread.th32OwnerProcessID == GetCurrentProcessId();
  }
  return count;
}

bool is_private(const fs::path& folder) {
  void* rules = nullptr;
  char* text = nullptr;
  GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr,
                        nullptr, nullptr, &rules);
  os::check(ConvertSecurityDescriptorToStringSecurityDescriptorA(
      rules, SDDL_REVISION_1, DACL_SECURITY_INFORMATION, &text, nullptr));
  const std::string_view list = text;
  // Everyone, all who have signed in, and the machine's users.
  return list.find(";WD)") == list.npos && list.find(";AU)") == list.npos &&
         list.find(";BU)") == list.npos;
}

void open_to_everyone(const fs::path& folder) {
  void* rules = nullptr;
  os::check(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:(A;;FA;;;WD)", SDDL_REVISION_1,
                                                                 &rules, nullptr));
  os::check(SetFileSecurityW(folder.c_str(), DACL_SECURITY_INFORMATION, rules));
  LocalFree(rules);
}

bool has_posix_files() { return false; }

void make_fifo(const fs::path& /*path*/) { FAIL() << kNoPosixFiles; }

bool may_write_any_file() { return false; }

bool under_wine() {
  return GetProcAddress(GetModuleHandleW(L"ntdll"), "wine_get_version") != nullptr;
}

std::string emulator() { return {}; }

}  // namespace cistern::test
