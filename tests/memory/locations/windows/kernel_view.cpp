#include "memory/locations/kernel_view.hpp"

#include "support/windows/win32.hpp"
// After windows.h.
#include <psapi.h>

#include <algorithm>
#include <vector>

namespace cistern::test {
namespace {

/// The pages that are in memory.
std::vector<PSAPI_WORKING_SET_EX_BLOCK> present_pages(const Allocation& memory) {
  std::vector<PSAPI_WORKING_SET_EX_INFORMATION> pages((memory.size_bytes() + 4095) / 4096);
  for (std::size_t i = 0; i < pages.size(); ++i) {
    pages[i].VirtualAddress = static_cast<std::byte*>(memory.data()) + 4096 * i;
  }
  os::check(QueryWorkingSetEx(GetCurrentProcess(), pages.data(),
                              static_cast<DWORD>(pages.size() * sizeof pages[0])));
  std::vector<PSAPI_WORKING_SET_EX_BLOCK> present;
  for (const auto& page : pages) {
    if (page.VirtualAttributes.Valid != 0) present.push_back(page.VirtualAttributes);
  }
  return present;
}

}  // namespace

Pages pages_by_kernel(const Allocation& memory) {
  const auto is_large = [](const auto& page) { return page.LargePage != 0; };
  return std::ranges::any_of(present_pages(memory), is_large) ? Pages::Hugetlb : Pages::Normal;
}

// Windows does not tell a preference, so this touches a page and sees where it comes from.
std::optional<int> bound_node(const Allocation& memory) {
  auto* first = static_cast<volatile char*>(memory.data());
  *first = *first;
  return *nodes_of_pages(memory).begin();
}

std::set<int> nodes_of_pages(const Allocation& memory) {
  std::set<int> nodes;
  for (const auto& page : present_pages(memory)) nodes.insert(static_cast<int>(page.Node));
  return nodes;
}

std::size_t resident_pages(const Allocation& memory) { return present_pages(memory).size(); }

std::size_t free_hugetlb_bytes() { return 0; }  // None are set aside.

const char* forbid_other_huge_pages() {
  HANDLE token = nullptr;
  os::check(OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token));
  TOKEN_PRIVILEGES change = {1, {{.Attributes = SE_PRIVILEGE_REMOVED}}};
  LookupPrivilegeValueW(nullptr, L"SeLockMemoryPrivilege", &change.Privileges[0].Luid);
  AdjustTokenPrivileges(win32(owned(token)), FALSE, &change, 0, nullptr, nullptr);
  return "Lock pages in memory";
}

}  // namespace cistern::test
