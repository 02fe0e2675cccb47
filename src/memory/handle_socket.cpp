#include "cistern/memory/handle_socket.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include "os/local_socket.hpp"

namespace cistern {
namespace {

constexpr std::array<char, 8> kMagic = {'c', 'i', 's', 't', 'e', 'r', 'n', '1'};

/// Every message has one size, which keeps messages apart in a stream socket too.
struct Frame {
  std::array<char, 8> magic = kMagic;
  std::array<char, 16> name{};  // Ends with a zero.
  std::uint64_t descriptor_bytes = 0;
  std::array<std::byte, 224> descriptor{};

  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(this, 1)); }
  bool well_formed() const { return magic == kMagic && name.back() == 0; }
};

static_assert(sizeof(Frame) == 256);

os::Deadline deadline_after(HandleSocket::Timeout timeout) {
  // As good as for ever, and far from overflowing the clock.
  constexpr HandleSocket::Timeout kLongest = std::chrono::years(100);
  return os::Deadline::clock::now() + std::clamp(timeout, {}, kLongest);
}

/// The result of `call`, with the system's failures as Cistern's.
template <class Call>
auto explained(const char* operation, Call call) {
  try {
    return call();
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) {
      throw PeerClosed(operation, ": the peer has closed its end of the socket, or has ended");
    }
    if (error.code() == std::errc::too_many_files_open) {
      throw IoError(operation, ": the process may have no more handles; release some or raise ",
                    "the limit (ulimit -n), and try again");
    }
    throw IoError(operation, ": ", error.code().message());
  }
}

os::Handle open_end(const NativeHandle& socket, const char* operation) {
  if (!socket.valid()) throw InvalidState(operation, ": the socket has been moved from");
  return socket.get();
}

}  // namespace

std::pair<HandleSocket, HandleSocket> HandleSocket::pair() {
  const auto [first, second] = explained("socket pair", os::make_socket_pair);
  NativeHandle one(first);
  NativeHandle other(second);
  return {HandleSocket(std::move(one)), HandleSocket(std::move(other))};
}

HandleSocket::HandleSocket(NativeHandle socket) : socket_(std::move(socket)) {
  if (!os::is_local_socket(socket_.get())) {
    throw InvalidArgument("handle socket: handle ", socket_.get(), " is not ",
                          os::local_socket_kind());
  }
}

bool HandleSocket::send(std::string_view name, const NativeHandle& handle,
                        std::span<const std::byte> descriptor, Timeout timeout) {
  const os::Handle socket = open_end(socket_, "send");
  if (!handle.valid()) throw InvalidArgument("send: the handle is empty, or has been moved from");
  Frame frame{.descriptor_bytes = descriptor.size()};
  std::ranges::copy(name, frame.name.begin());
  std::ranges::copy(descriptor, frame.descriptor.begin());
  return explained("send", [&] {
    return os::send_message(socket, frame.bytes(), handle.get(), deadline_after(timeout));
  });
}

NativeHandle HandleSocket::receive(std::string_view name, std::span<std::byte> descriptor,
                                   Timeout timeout) {
  const os::Handle socket = open_end(socket_, "receive");
  Frame frame;
  const os::Peeked peeked = explained(
      "receive", [&] { return os::peek_message(socket, frame.bytes(), deadline_after(timeout)); });
  NativeHandle handle(peeked.handle);
  if (!peeked.arrived) return {};

  const bool ours = peeked.fits && frame.well_formed();
  if (ours && frame.name.data() != name) {
    throw InvalidArgument("receive: the next message holds '", frame.name.data(), "', not '", name,
                          "'; receive in the order that the peer sends");
  }
  explained("receive", [&] { os::drop_message(socket, frame.bytes().first(peeked.size_bytes)); });
  if (!ours || frame.descriptor_bytes != descriptor.size()) {
    throw FormatError("receive: the message is truncated, or not from a HandleSocket of this ",
                      "version; it was dropped");
  }
  std::copy_n(frame.descriptor.begin(), descriptor.size(), descriptor.begin());
  return handle;
}

}  // namespace cistern
