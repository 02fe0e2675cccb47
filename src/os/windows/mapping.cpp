#include "os/mapping.hpp"

#include "os/windows/files.hpp"
#include "os/windows/pages.hpp"
#include "os/windows/shared_views.hpp"

#include <algorithm>

namespace cistern::os {
namespace {

bool enable_large_pages() {
  HANDLE opened = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &opened) == FALSE)
    return false;
  const Object token(opened);
  TOKEN_PRIVILEGES wanted = {1, {{.Attributes = SE_PRIVILEGE_ENABLED}}};
  // It succeeds even if the privilege is not held, and then leaves an error behind.
  return LookupPrivilegeValueW(nullptr, L"SeLockMemoryPrivilege", &wanted.Privileges[0].Luid) !=
             FALSE &&
         AdjustTokenPrivileges(opened, FALSE, &wanted, 0, nullptr, nullptr) != FALSE &&
         GetLastError() == ERROR_SUCCESS;
}

void* map_private(std::size_t size_bytes, bool large, DWORD node) {
  if (large && !may_have_large_pages()) throw_error(ERROR_PRIVILEGE_NOT_HELD);
  void* start = VirtualAllocExNuma(GetCurrentProcess(), nullptr, size_bytes,
                                   MEM_RESERVE | MEM_COMMIT | (large ? MEM_LARGE_PAGES : 0),
                                   PAGE_READWRITE, node);
  if (start == nullptr) throw_error();
  return start;
}

/// A section has its node already.
void* map_section(HANDLE section, std::uint64_t file, std::size_t size_bytes, bool large) {
  const DWORD access =
      FILE_MAP_WRITE | (large && may_have_large_pages() ? FILE_MAP_LARGE_PAGES : 0);
  std::unique_ptr<void, decltype(&UnmapViewOfFile)> view(
      MapViewOfFile(section, access, 0, 0, size_bytes), UnmapViewOfFile);
  if (!view) throw_error();
  add_shared_view(view.get(), size_bytes, file);
  return view.release();
}

void* map_shared(HANDLE file, std::size_t size_bytes, bool large) {
  if (const std::uint64_t number = shared_file_number(file)) {
    return map_section(file, number, size_bytes, large);
  }
  const Object section = require(CreateFileMappingW(file, nullptr, PAGE_READWRITE, 0, 0, nullptr));
  return map_section(section.get(), identity_of(file), size_bytes, false);
}

}  // namespace

bool may_have_large_pages() {
  static const bool may = GetLargePageMinimum() != 0 && enable_large_pages();
  return may;
}

std::size_t page_bytes(PageKind kind) {
  if (kind == PageKind::Reserved) return std::max<std::size_t>(GetLargePageMinimum(), 2 << 20);
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;  // Windows has no transparent huge pages.
}

std::string huge_pages_advice(std::size_t count) {
  if (!may_have_large_pages()) {
    return "Windows gives them only with the right \"Lock pages in memory\"; grant it in "
           "secpol.msc "
           "and sign in again";
  }
  return "Windows has not " + std::to_string(count) + " free; close programs or restart it";
}

Mapping::Mapping(std::size_t size_bytes, PageKind kind, std::optional<Handle> file,
                 std::optional<int> node)
    : size_bytes_(size_bytes) {
  const bool large = kind == PageKind::Reserved;
  data_ = file ? map_shared(win32(*file), size_bytes, large)
               : map_private(size_bytes, large, preferred_node(node));
  range_ = {data_, {size_bytes}};
}

void Mapping::Unmap::operator()(void* start) const noexcept {
  remove_shared_view(start) ? UnmapViewOfFile(start) : VirtualFree(start, 0, MEM_RELEASE);
}

void Mapping::prefer_huge_pages() {}

bool Mapping::populate() {
  // The pages are committed, so no touch can fail.
  const std::size_t step = page_bytes(PageKind::Normal);
  for (std::size_t at = 0; at < size_bytes_; at += step) static_cast<volatile char*>(data_)[at] = 0;
  return true;
}

bool Mapping::join_huge_pages() { return false; }

void forbid_writes(void* start, std::size_t size_bytes) noexcept {
  DWORD before = 0;
  VirtualProtect(start, size_bytes, PAGE_READONLY, &before);
}

}  // namespace cistern::os
