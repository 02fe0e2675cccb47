#include "os/local_socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <vector>

#include "os/linux/descriptor.hpp"

namespace cistern::os {
namespace {

/// A message with room for the 253 descriptors that Linux allows and for the sender's credentials,
/// so that its control data is cut short only when the process may open no more.
struct Message {
  Message(void* bytes, std::size_t size) : part{bytes, size} {}
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  iovec part;
  alignas(cmsghdr) std::array<char, 2048> control{};
  msghdr header{.msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

/// The events that came, or none if the deadline came first.
int wait_for(int socket, short events, Deadline deadline) {
  pollfd watched{.fd = socket, .events = events};
  do {
    system_call([&] {
      const auto left =
          std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now());
      return poll(&watched, 1,
                  static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX)));
    });
  } while (watched.revents == 0 && Deadline::clock::now() < deadline);
  return watched.revents;
}

/// 0 for what is no socket.
int type_of(int socket) {
  int type = 0;
  socklen_t size = sizeof type;
  getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size);
  return type;
}

std::vector<Descriptor> descriptors_in(msghdr& header) {
  std::vector<Descriptor> found;
  for (cmsghdr* item = CMSG_FIRSTHDR(&header); item != nullptr; item = CMSG_NXTHDR(&header, item)) {
    if (item->cmsg_level != SOL_SOCKET || item->cmsg_type != SCM_RIGHTS) continue;
    for (std::size_t at = 0; CMSG_LEN(at) < item->cmsg_len; at += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(item) + at, sizeof number);
      found.emplace_back(number);
    }
  }
  return found;
}

/// A peer that closes with input unread causes one reset, after which what it sent is still there.
bool worth_retrying(int error) { return error == EINTR || error == EAGAIN || error == ECONNRESET; }

}  // namespace

std::array<Handle, 2> make_socket_pair() {
  std::array<int, 2> ends{};
  system_call([&] { return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()); });
  return {ends[0], ends[1]};
}

const char* local_socket_kind() {
  return "a connected Unix socket of the stream or sequenced-packet type";
}

bool is_local_socket(Handle handle) {
  const int socket = static_cast<int>(handle);
  const int type = type_of(socket);
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  return (type == SOCK_STREAM || type == SOCK_SEQPACKET) &&
         getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0 &&
         peer.ss_family == AF_UNIX;
}

bool send_message(Handle socket, std::span<const std::byte> bytes, Handle handle,
                  Deadline deadline) {
  const int sent = static_cast<int>(handle);
  Message message(const_cast<std::byte*>(bytes.data()), bytes.size());
  message.header.msg_controllen = CMSG_SPACE(sizeof sent);
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  rights->cmsg_len = CMSG_LEN(sizeof sent);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &sent, sizeof sent);

  while (sendmsg(static_cast<int>(socket), &message.header, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) {
    if (errno == ETOOMANYREFS) throw_error(EMFILE);  // Handles on their way count as open.
    if (!worth_retrying(errno)) throw_error(errno);
    if (wait_for(static_cast<int>(socket), POLLOUT, deadline) == 0) return false;
  }
  return true;
}

Peeked peek_message(Handle socket, std::span<std::byte> bytes, Deadline deadline) {
  const int source = static_cast<int>(socket);
  while (const int events = wait_for(source, POLLIN | POLLRDHUP, deadline)) {
    Message message(bytes.data(), bytes.size());
    const ssize_t size =
        recvmsg(source, &message.header, MSG_PEEK | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (size < 0 && worth_retrying(errno)) continue;
    if (size < 0) throw_error(errno);

    std::vector<Descriptor> descriptors = descriptors_in(message.header);
    const int flags = message.header.msg_flags;
    if (size == 0 && (events & (POLLHUP | POLLRDHUP)) != 0) throw_error(EPIPE);
    if ((flags & MSG_CTRUNC) != 0) throw_error(EMFILE);
    const bool fits =
        std::cmp_equal(size, bytes.size()) && (flags & MSG_TRUNC) == 0 && descriptors.size() == 1;
    return {.arrived = true,
            .fits = fits,
            .size_bytes = static_cast<std::size_t>(size),
            .handle = fits ? descriptors[0].release() : -1};
  }
  return {};
}

void drop_message(Handle socket, std::span<std::byte> bytes) {
  // With no room for control data, the kernel closes the message's descriptors.
  while (recv(static_cast<int>(socket), bytes.data(), bytes.size(), MSG_DONTWAIT) < 0) {
    if (errno != EINTR && errno != ECONNRESET) throw_error(errno);
  }
}

}  // namespace cistern::os
