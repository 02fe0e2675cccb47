#include "os/handle.hpp"

#include "os/windows/pipe.hpp"

namespace cistern::os {

Handle duplicate_handle(Handle handle) {
  HANDLE copy = nullptr;
  check(DuplicateHandle(GetCurrentProcess(), win32(handle), GetCurrentProcess(), &copy, 0, FALSE,
                        DUPLICATE_SAME_ACCESS));
  return handle_of(copy);
}

bool handles_are_descriptors() { return false; }

bool has_room_for_handles(int /*count*/) { return true; }  // The limit is 16 million.

void close_handle(Handle handle) noexcept {
  if (is_own_pipe(win32(handle))) return close_pipe(win32(handle));
  CloseHandle(win32(handle));
}

}  // namespace cistern::os
