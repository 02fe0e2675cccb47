#include "support/process_usage.hpp"

#include "support/windows/win32.hpp"
// After windows.h.
#include <psapi.h>
#include <winternl.h>

#include <array>

namespace cistern::test {
namespace {

bool is_section(HANDLE handle) {
  struct {
    UNICODE_STRING name;
    std::array<std::byte, 512> room;
  } type{};
  return NtQueryObject(handle, ObjectTypeInformation, &type, sizeof type, nullptr) == 0 &&
         std::wstring_view(type.name.Buffer) == L"Section";
}

template <class Counts>
std::size_t count_regions(Counts counts) {
  std::size_t count = 0;
  MEMORY_BASIC_INFORMATION region{};
  for (const char* at = nullptr; VirtualQuery(at, &region, sizeof region) != 0;
       at = static_cast<const char*>(region.BaseAddress) + region.RegionSize) {
    count += region.AllocationBase == at && counts(region);
  }
  return count;
}

}  // namespace

std::size_t open_handles() {
  // Wine's GetProcessHandleCount gives 0. Numbers are multiples of 4, and the low ones come first.
  std::size_t count = 0;
  for (os::Handle handle = 4, last = 0; handle < last + 2048; handle += 4) {
    DWORD flags = 0;
    if (GetHandleInformation(os::win32(handle), &flags) == FALSE) continue;
    last = handle;
    // MinGW's threads make events and semaphores when they first wait, and keep them.
    count += GetFileType(os::win32(handle)) != FILE_TYPE_UNKNOWN || is_section(os::win32(handle));
  }
  return count;
}

std::size_t mappings() {
  return count_regions([](const auto& region) { return region.State != MEM_FREE; });
}

std::size_t shared_mappings() {
  return count_regions([](const auto& region) {
    return region.Type == MEM_MAPPED && region.AllocationProtect == PAGE_READWRITE;
  });
}

std::size_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  os::check(GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters));
  return counters.WorkingSetSize;
}

bool HandleLimit::usable() { return false; }

HandleLimit::HandleLimit() : previous_(0) {}

HandleLimit::~HandleLimit() { static_cast<void>(previous_); }

}  // namespace cistern::test
