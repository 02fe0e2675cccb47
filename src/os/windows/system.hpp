#pragma once

#include <windows.h>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "os/handle.hpp"
#include "os/waiting.hpp"

namespace cistern::os {

/// An error that POSIX knows too is thrown as POSIX's, so that its message is the same everywhere.
[[noreturn]] void throw_error(DWORD code = GetLastError());
[[noreturn]] void throw_error(std::errc code);

inline void check(BOOL succeeded) {
  if (succeeded == FALSE) throw_error();
}

inline HANDLE win32(Handle handle) {
  return reinterpret_cast<HANDLE>(handle);  // NOLINT(performance-no-int-to-ptr)
}

inline Handle handle_of(HANDLE handle) { return reinterpret_cast<Handle>(handle); }

struct CloseObject {
  void operator()(HANDLE handle) const noexcept { CloseHandle(handle); }
};

using Object = std::unique_ptr<void, CloseObject>;

/// Takes over what a call has opened. Empty if it has failed, in either of the two spellings.
inline Object own(HANDLE handle) {
  return Object(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// Likewise, but a failure is thrown.
Object require(HANDLE handle);

/// As on Linux, an open file hinders nobody.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Rounded up, for a wait.
DWORD milliseconds_until(Deadline deadline);

/// 16 hexadecimal digits.
std::wstring hex_digits(std::uint64_t number);
std::uint64_t random_number();

/// The number behind the last `label` in `text`, in those digits, or 0.
std::uint64_t hex_after(std::wstring_view label, const std::wstring& text);

/// The text of a call that fills a buffer and returns its length, or else more than would fit.
template <class Fill>
std::wstring text_from(Fill fill) {
  std::wstring text(MAX_PATH, L'\0');
  DWORD length = 0;
  while ((length = fill(text.data(), static_cast<DWORD>(text.size()))) >= text.size()) {
    text.resize(2 * std::size_t{length});
  }
  text.resize(length);
  return text;
}

}  // namespace cistern::os
