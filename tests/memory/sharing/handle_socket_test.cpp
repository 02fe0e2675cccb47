#include "cistern/memory/handle_socket.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "support/backends.hpp"
#include "support/child_process.hpp"
#include "support/process_usage.hpp"

namespace cistern::test {
namespace {

using namespace std::chrono_literals;

int number_of(const NativeHandle& handle) { return static_cast<int>(handle.get()); }

/// A file as long as its descriptor says, so that a receiver can tell that the two belong together.
struct Parcel {
  static constexpr const char* kName = "parcel";

  NativeHandle handle;
  int descriptor = 0;

  static Parcel of(int size) {
    Parcel parcel{NativeHandle(memfd_create("parcel", MFD_CLOEXEC)), size};
    EXPECT_EQ(ftruncate(number_of(parcel.handle), size), 0);
    return parcel;
  }
};

MATCHER_P(IsParcel, size, "") {  // NOLINT(readability-identifier-naming)
  return arg && arg->descriptor == size && lseek(number_of(arg->handle), 0, SEEK_END) == size;
}

/// Runs on both types of socket, and checks that no test leaves a handle open.
class HandleSockets : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, GetParam(), 0, ends.data()), 0);
    sender.emplace(NativeHandle(ends[0]));
    receiver.emplace(NativeHandle(ends[1]));
  }

  void TearDown() override {
    sender.reset();
    receiver.reset();
    EXPECT_EQ(open_handles(), handles_before_);
  }

  /// The bytes that a parcel has on the wire.
  std::string wire_bytes() {
    sender->send(Parcel::of(1));
    std::string bytes(1024, '\0');
    bytes.resize(read(number_of(receiver->native()), bytes.data(), bytes.size()));
    return bytes;
  }

  void send_raw(std::string bytes, std::size_t handle_count) {
    const Parcel parcel = Parcel::of(1);
    const std::vector<int> handles(handle_count, number_of(parcel.handle));
    iovec part{bytes.data(), bytes.size()};
    alignas(cmsghdr) std::array<char, 256> control{};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    if (handle_count != 0) {
      const std::size_t size = handle_count * sizeof(int);
      message.msg_control = control.data();
      message.msg_controllen = CMSG_SPACE(size);
      auto* rights = new (control.data()) cmsghdr{CMSG_LEN(size), SOL_SOCKET, SCM_RIGHTS};
      std::memcpy(CMSG_DATA(rights), handles.data(), size);
    }
    ASSERT_GE(sendmsg(number_of(sender->native()), &message, 0), 0);
  }

  std::optional<HandleSocket> sender;
  std::optional<HandleSocket> receiver;

 private:
  std::size_t handles_before_ = open_handles();
};

TEST_P(HandleSockets, HandlesArriveInOrderAndCloseOnExec) {
  for (int size = 1; size <= 3; ++size) EXPECT_TRUE(sender->send(Parcel::of(size)));
  for (int size = 1; size <= 3; ++size) {
    const std::optional<Parcel> parcel = receiver->receive<Parcel>();
    ASSERT_THAT(parcel, IsParcel(size));
    EXPECT_EQ(fcntl(number_of(parcel->handle), F_GETFD), FD_CLOEXEC);
  }
}

TEST_P(HandleSockets, TimeoutIsAnOrdinaryOutcome) {
  for (const auto timeout : {-1ms, 0ms, 2ms}) EXPECT_FALSE(receiver->receive(timeout));

  const int smallest = 1;
  setsockopt(number_of(sender->native()), SOL_SOCKET, SO_SNDBUF, &smallest, sizeof smallest);
  int sent = 0;
  while (sender->send(Parcel::of(sent), 2ms)) ++sent;
  for (int size = 0; size < sent; ++size)
    EXPECT_THAT(receiver->receive<Parcel>(0ms), IsParcel(size));
  EXPECT_FALSE(receiver->receive<Parcel>(0ms));
}

TEST_P(HandleSockets, ClosedPeerIsToldAfterItsLastMessage) {
  receiver->send(Parcel::of(1));  // Left unread, which resets the connection.
  sender->send(Parcel::of(2));
  sender.reset();
  EXPECT_THAT(receiver->receive<Parcel>(), IsParcel(2));
  EXPECT_THROW(receiver->receive<Parcel>(), PeerClosed);
  EXPECT_THROW(receiver->send(Parcel::of(3)), PeerClosed);
}

TEST_P(HandleSockets, ForeignMessagesAreDropped) {
  const std::string good = wire_bytes();
  const std::vector<std::pair<std::string, std::size_t>> messages = {
      {"hello", 0},
      {good.substr(0, 100), 1},
      {std::string(good.size(), 'x'), 1},
      {good, 0},
      {good, 3}};
  for (const auto& [bytes, handle_count] : messages) {
    send_raw(bytes, handle_count);
    EXPECT_THAT([&] { receiver->receive<Parcel>(); }, throws<FormatError>("dropped"));
    sender->send(Parcel::of(7));
    EXPECT_THAT(receiver->receive<Parcel>(), IsParcel(7));
  }
}

TEST_P(HandleSockets, MessageOfAnotherKindStays) {
  sender->send(Parcel::of(5));
  EXPECT_THAT([&] { receiver->receive(); }, throws<InvalidArgument>("'parcel', not 'memory'"));
  EXPECT_THAT(receiver->receive<Parcel>(), IsParcel(5));
}

TEST_P(HandleSockets, MessageStaysAtTheHandleLimit) {
  if (!HandleLimit::usable()) GTEST_SKIP() << HandleLimit::kWhyNot;
  sender->send(Parcel::of(5));
  {
    const HandleLimit limit;
    EXPECT_THAT([&] { receiver->receive<Parcel>(); }, throws<IoError>("ulimit -n"));
    EXPECT_THAT([] { HandleSocket::pair(); }, throws<IoError>("ulimit -n"));
  }
  EXPECT_THAT(receiver->receive<Parcel>(), IsParcel(5));
}

TEST_P(HandleSockets, EmptyHandlesAreRefused) {
  EXPECT_THROW(sender->send(Parcel{}), InvalidArgument);
  const HandleSocket moved = std::move(*sender);
  EXPECT_THROW(sender->send(Parcel::of(1)), InvalidState);
}

INSTANTIATE_TEST_SUITE_P(, HandleSockets, testing::Values(SOCK_STREAM, SOCK_SEQPACKET),
                         [](const auto& type) {
                           return type.param == SOCK_STREAM ? "stream" : "packets";
                         });

TEST(HandleSocketOf, AnotherKindOfHandleIsRefused) {
  std::array<int, 2> datagrams{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_DGRAM, 0, datagrams.data()), 0);
  const int unconnected = socket(AF_UNIX, SOCK_STREAM, 0);
  for (const int handle : {datagrams[0], datagrams[1], unconnected, memfd_create("file", 0), -1}) {
    EXPECT_THAT([&] { HandleSocket{NativeHandle(handle)}; },
                throws<InvalidArgument>("Unix socket"));
  }
}

const Role kEcho("echo", [](Peer& parent) {
  parent.send(parent.receive<Parcel>());
  parent.hear();
});

TEST(ProcessesWithSockets, HandleGoesToAChildAndBack) {
  ChildProcess child(kEcho);
  child.send(Parcel::of(9));
  EXPECT_THAT(child.socket().receive<Parcel>(), IsParcel(9));
  child.tell();
  EXPECT_EQ(child.wait(), 0);
}

TEST(ProcessesWithSockets, KilledChildHasClosedItsEnd) {
  ChildProcess child(kEcho);
  child.kill();
  EXPECT_EQ(child.wait(), -SIGKILL);
  EXPECT_THROW(child.socket().receive(), PeerClosed);
}

const Role kFailing("failing", [](Peer& /*parent*/) { ADD_FAILURE() << "This one is meant."; });

TEST(ProcessesWithSockets, FailedExpectationFailsTheChild) {
  EXPECT_EQ(ChildProcess(kFailing).wait(), 1);
}

}  // namespace
}  // namespace cistern::test
