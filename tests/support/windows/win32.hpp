#pragma once

#include "cistern/core/native_handle.hpp"
#include "os/windows/system.hpp"

namespace cistern::test {

inline HANDLE win32(const NativeHandle& handle) { return os::win32(handle.get()); }

inline NativeHandle owned(HANDLE handle) {
  return NativeHandle(os::handle_of(os::require(handle).release()));
}

}  // namespace cistern::test
