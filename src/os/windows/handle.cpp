#include "os/handle.hpp"

#include <stdexcept>

#include "os/windows/pipe.hpp"

namespace cistern::os {

Handle duplicate_handle(Handle handle) {
  HANDLE copy = nullptr;
  check(DuplicateHandle(GetCurrentProcess(), win32(handle), GetCurrentProcess(), &copy, 0, FALSE,
                        DUPLICATE_SAME_ACCESS));
  return handle_of(copy);
}

int descriptor_of(Handle /*handle*/) {
  throw std::runtime_error("Cistern hands memory to this API on Linux only");
}

bool has_room_for_handles(int /*count*/) { return true; }  // The limit is 16 million.

void close_handle(Handle handle) noexcept {
  if (is_own_pipe(win32(handle))) return close_pipe(win32(handle));
  CloseHandle(win32(handle));
}

}  // namespace cistern::os
