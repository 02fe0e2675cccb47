#include "memory/sharing/sockets.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace cistern::test {
namespace {

int number_of(const NativeHandle& handle) { return static_cast<int>(handle.get()); }

std::pair<NativeHandle, NativeHandle> pair_of_type(int type) {
  std::array<int, 2> ends{};
  EXPECT_EQ(socketpair(AF_UNIX, type, 0, ends.data()), 0);
  return {NativeHandle(ends[0]), NativeHandle(ends[1])};
}

}  // namespace

std::vector<std::string> socket_types() { return {"stream", "packets"}; }

std::pair<NativeHandle, NativeHandle> raw_pair(const std::string& type) {
  return pair_of_type(type == "stream" ? SOCK_STREAM : SOCK_SEQPACKET);
}

std::vector<NativeHandle> no_sockets() {
  std::vector<NativeHandle> handles(2);
  std::tie(handles[0], handles[1]) = pair_of_type(SOCK_DGRAM);
  handles.emplace_back(socket(AF_UNIX, SOCK_STREAM, 0));
  return handles;
}

const char* wanted_socket() { return "Unix socket"; }

void shrink(const NativeHandle& socket) {
  const int smallest = 1;
  setsockopt(number_of(socket), SOL_SOCKET, SO_SNDBUF, &smallest, sizeof smallest);
}

std::string receive_raw(const NativeHandle& socket) {
  std::string bytes(1024, '\0');
  bytes.resize(read(number_of(socket), bytes.data(), bytes.size()));
  return bytes;
}

void send_raw(const NativeHandle& socket, const RawMessage& message, const NativeHandle& handle) {
  const std::vector<int> handles(message.handles, number_of(handle));
  iovec part{const_cast<char*>(message.bytes.data()), message.bytes.size()};
  alignas(cmsghdr) std::array<char, 256> control{};
  msghdr header{.msg_iov = &part, .msg_iovlen = 1};
  if (!handles.empty()) {
    const std::size_t size = handles.size() * sizeof(int);
    header.msg_control = control.data();
    header.msg_controllen = CMSG_SPACE(size);
    auto* rights = new (control.data()) cmsghdr{CMSG_LEN(size), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), handles.data(), size);
  }
  ASSERT_GE(sendmsg(number_of(socket), &header, 0), 0);
}

std::vector<RawMessage> with_wrong_handles(const std::string& good) {
  return {{good, 0}, {good, 3}};
}

NativeHandle file_of_size(int size_bytes) {
  NativeHandle file(memfd_create("parcel", MFD_CLOEXEC));
  EXPECT_EQ(ftruncate(number_of(file), size_bytes), 0);
  return file;
}

long size_of_file(const NativeHandle& file) { return lseek(number_of(file), 0, SEEK_END); }

}  // namespace cistern::test
