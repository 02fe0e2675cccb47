#include "os/local_socket.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "os/windows/pipe.hpp"

namespace cistern::os {
namespace {

/// Repeats `attempt` until it gives true. These pipes cannot be waited for: a write that pends may
/// be read and cancelled at once, and then nobody knows whose its handle is.
template <class Attempt>
bool retry_until(Deadline deadline, Attempt attempt) {
  constexpr DWORD kLongestPauseMs = 10;
  for (DWORD tries = 0; !attempt(); ++tries) {
    const DWORD left_ms = milliseconds_until(deadline);
    if (left_ms == 0) return false;
    Sleep(std::min({tries / 16, kLongestPauseMs, left_ms}));
  }
  return true;
}

/// False if the pipe is full.
bool try_send(HANDLE pipe, std::span<const std::byte> bytes, HANDLE handle) {
  std::vector<std::byte> message(sizeof(Envelope) + bytes.size());
  std::ranges::copy(bytes, message.begin() + sizeof(Envelope));
  const ProcessIdentity identity = maker_of(pipe);
  const PipeMaker maker(identity);
  const PipeTurn turn(pipe);
  const Envelope envelope = {Envelope::kMagic, identity, maker.hold(handle)};
  std::memcpy(message.data(), &envelope, sizeof envelope);
  DWORD count = 0;
  const BOOL open =
      WriteFile(pipe, message.data(), static_cast<DWORD>(message.size()), &count, nullptr);
  const DWORD error = GetLastError();
  if (count == 0) maker.let_go(envelope.held);
  if (open == FALSE) throw_error(error);
  return count != 0;
}

}  // namespace

std::array<Handle, 2> make_socket_pair() {
  const std::wstring name = new_pipe_name();
  Object first = make_pipe(name);
  Object second = open_pipe(name);
  if (!second) throw_error();
  return {handle_of(first.release()), handle_of(second.release())};
}

const char* local_socket_kind() { return "an end of HandleSocket::pair"; }

bool is_local_socket(Handle handle) { return handle >= 0 && is_own_pipe(win32(handle)); }

bool send_message(Handle socket, std::span<const std::byte> bytes, Handle handle,
                  Deadline deadline) {
  return retry_until(deadline, [&] { return try_send(win32(socket), bytes, win32(handle)); });
}

Peeked peek_message(Handle socket, std::span<std::byte> bytes, Deadline deadline) {
  std::vector<std::byte> message(sizeof(Envelope) + bytes.size());
  DWORD count = 0;
  DWORD waiting = 0;
  DWORD more = 0;
  const auto has_message = [&] {
    const auto room = static_cast<DWORD>(message.size());
    if (PeekNamedPipe(win32(socket), message.data(), room, &count, &waiting, &more) == FALSE &&
        GetLastError() != ERROR_MORE_DATA) {
      throw_error();
    }
    return waiting != 0;
  };
  if (!retry_until(deadline, has_message)) return {};

  Envelope envelope;
  std::memcpy(&envelope, message.data(), sizeof envelope);
  if (count != message.size() || more != 0 || envelope.magic != Envelope::kMagic) {
    return {.arrived = true};
  }
  std::ranges::copy(std::span(message).subspan(sizeof envelope), bytes.begin());
  return {.arrived = true,
          .fits = true,
          .size_bytes = bytes.size(),
          .handle = handle_of(PipeMaker(envelope.maker).fetch(envelope.held).release())};
}

void drop_message(Handle socket, std::span<std::byte> /*bytes*/) {
  if (!discard_message(win32(socket))) throw_error();
}

}  // namespace cistern::os
