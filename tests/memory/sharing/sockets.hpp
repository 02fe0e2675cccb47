#pragma once

#include <string>
#include <vector>

#include "cistern/memory/handle_socket.hpp"

// Sockets and files as the system itself makes them. Each has its own of these.

namespace cistern::test {

/// The names of those that a `HandleSocket` takes.
std::vector<std::string> socket_types();
std::pair<NativeHandle, NativeHandle> raw_pair(const std::string& type);

/// Handles that it must refuse, and what it must then ask for.
std::vector<NativeHandle> no_sockets();
const char* wanted_socket();

/// Where the system can, makes it full after few messages.
void shrink(const NativeHandle& socket);

struct RawMessage {
  std::string bytes;
  std::size_t handles = 0;
};

/// The next message, whose handles are closed.
std::string receive_raw(const NativeHandle& socket);

/// Sends those bytes and copies of `handle`.
void send_raw(const NativeHandle& socket, const RawMessage& message, const NativeHandle& handle);

/// What is wrong with its handles alone, given the bytes of a good one.
std::vector<RawMessage> with_wrong_handles(const std::string& good);

NativeHandle file_of_size(int size_bytes);
long size_of_file(const NativeHandle& file);

}  // namespace cistern::test
