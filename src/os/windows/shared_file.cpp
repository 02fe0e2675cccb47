#include "os/shared_file.hpp"

#include <winternl.h>
#include <array>

#include "os/windows/pages.hpp"
#include "os/windows/user.hpp"

namespace cistern::os {
namespace {

// Such a file is a section. Its name tells what no call does, to whoever has a handle.
constexpr std::wstring_view kNumberLabel = L"cistern-memory-";
constexpr std::wstring_view kSizeLabel = L"-bytes-";
constexpr std::wstring_view kLargeLabel = L"-large";

std::wstring text_about(HANDLE handle, OBJECT_INFORMATION_CLASS topic) {
  struct {
    UNICODE_STRING text;
    std::array<wchar_t, MAX_PATH> room;
  } answer{};
  if (NtQueryObject(handle, topic, &answer, sizeof answer, nullptr) != 0) return {};
  return {answer.text.Buffer, answer.text.Buffer + answer.text.Length / sizeof(wchar_t)};
}

/// Empty for anything else, since asking a file or a pipe for its name may block.
std::wstring section_name(HANDLE handle) {
  if (text_about(handle, ObjectTypeInformation) != L"Section") return {};
  return text_about(handle, ObjectNameInformation);
}

bool may_read_and_write(HANDLE section) {
  constexpr ACCESS_MASK kBoth = SECTION_MAP_READ | SECTION_MAP_WRITE;
  PUBLIC_OBJECT_BASIC_INFORMATION info{};
  return NtQueryObject(section, ObjectBasicInformation, &info, sizeof info, nullptr) == 0 &&
         (info.GrantedAccess & kBoth) == kBoth;
}

}  // namespace

std::size_t largest_file_bytes() { return SIZE_MAX; }

Handle make_shared_file(std::size_t size_bytes, PageKind kind, std::optional<int> node) {
  const bool large = kind == PageKind::Reserved;
  if (large && !may_have_large_pages()) throw_error(ERROR_PRIVILEGE_NOT_HELD);
  std::wstring name = std::wstring(kNumberLabel) + hex_digits(random_number() | 1);
  (name += kSizeLabel) += hex_digits(size_bytes);
  if (large) name += kLargeLabel;
  Object file = require(
      CreateFileMappingNumaW(INVALID_HANDLE_VALUE, for_this_user(),
                             PAGE_READWRITE | SEC_COMMIT | (large ? SEC_LARGE_PAGES : 0),
                             static_cast<DWORD>(size_bytes >> 32), static_cast<DWORD>(size_bytes),
                             name.c_str(), preferred_node(node)));
  if (GetLastError() == ERROR_ALREADY_EXISTS) throw_error();
  return handle_of(file.release());
}

std::uint64_t shared_file_number(HANDLE handle) {
  return hex_after(kNumberLabel, section_name(handle));
}

std::optional<SharedFileInfo> inspect_shared_file(Handle handle) {
  const std::wstring name = section_name(win32(handle));
  if (hex_after(kNumberLabel, name) == 0 || !may_read_and_write(win32(handle))) return std::nullopt;
  return SharedFileInfo{hex_after(kSizeLabel, name), name.ends_with(kLargeLabel)};
}

}  // namespace cistern::os
