#pragma once

#include <cstdint>

namespace cistern::os {

/// A file descriptor, or a `HANDLE` of Windows.
using Handle = std::intptr_t;

/// Throws `std::system_error`. The copy is not inherited by programs that this one executes.
Handle duplicate_handle(Handle handle);

/// Whether handles are file descriptors, the only kind that CUDA, OpenGL and OpenCL are given.
bool handles_are_descriptors();

/// Whether the process could open that many more handles now.
bool has_room_for_handles(int count);

void close_handle(Handle handle) noexcept;

}  // namespace cistern::os
