#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <span>

#include "os/handle.hpp"
#include "os/waiting.hpp"

// Sockets within one machine, whose messages carry a handle. Failures throw `std::system_error`:
// `broken_pipe` once the peer has closed its end. No call raises a signal or depends on the
// socket's blocking mode, and no new handle is inherited by programs that this one executes.

namespace cistern::os {

std::array<Handle, 2> make_socket_pair();

/// What `is_local_socket` accepts, for messages.
const char* local_socket_kind();

/// Whether it is connected, can carry handles, and tells when its peer closes.
bool is_local_socket(Handle handle);

/// Sends a message of a few hundred bytes at most, whole. False if the deadline came first.
bool send_message(Handle socket, std::span<const std::byte> bytes, Handle handle,
                  Deadline deadline);

struct Peeked {
  bool arrived = false;  ///< Else the deadline came first.
  bool fits = false;     ///< It has just the bytes that were expected, and one handle.
  std::size_t size_bytes = 0;
  Handle handle = -1;  ///< The caller's to close, if it fits.
};

/// Reads the next message and leaves it in the socket, so that a failure loses nothing. Throws
/// `too_many_files_open` if the process has no room for the handle.
Peeked peek_message(Handle socket, std::span<std::byte> bytes, Deadline deadline);

/// Removes the message that `peek_message` has read, given just the bytes that it filled.
void drop_message(Handle socket, std::span<std::byte> bytes);

}  // namespace cistern::os
