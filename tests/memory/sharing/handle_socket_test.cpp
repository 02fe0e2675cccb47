#include "cistern/memory/handle_socket.hpp"

#include "memory/sharing/sockets.hpp"
#include "support/backends.hpp"
#include "support/child_process.hpp"
#include "support/process_usage.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using namespace std::chrono_literals;

/// A file as long as its descriptor says, so that a receiver can tell that the two belong together.
struct Parcel {
  static constexpr const char* kName = "parcel";

  NativeHandle handle;
  int descriptor = 0;

  static Parcel of(int size) { return {file_of_size(size), size}; }
};

MATCHER_P(IsParcel, size, "") {  // NOLINT(readability-identifier-naming)
  return arg && arg->descriptor == size && size_of_file(arg->handle) == size;
}

/// Runs on each type of socket, and checks that no test leaves a handle open.
class HandleSockets : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    auto [first, second] = raw_pair(GetParam());
    sender.emplace(std::move(first));
    receiver.emplace(std::move(second));
  }

  void TearDown() override {
    sender.reset();
    receiver.reset();
    EXPECT_EQ(open_handles(), handles_before_);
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
    EXPECT_FALSE(is_inherited(parcel->handle));
  }
}

TEST_P(HandleSockets, TimeoutIsAnOrdinaryOutcome) {
  for (const auto timeout : {-1ms, 0ms, 2ms}) EXPECT_FALSE(receiver->receive(timeout));

  shrink(sender->native());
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
  sender->send(Parcel::of(1));
  const std::string good = receive_raw(receiver->native());
  std::vector<RawMessage> messages = with_wrong_handles(good);
  messages.insert(messages.end(),
                  {{"hello", 0}, {good.substr(0, 100), 1}, {std::string(good.size(), 'x'), 1}});
  for (const RawMessage& message : messages) {
    send_raw(sender->native(), message, file_of_size(1));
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

INSTANTIATE_TEST_SUITE_P(, HandleSockets, testing::ValuesIn(socket_types()),
                         [](const auto& type) { return type.param; });

TEST(HandleSocketOf, AnotherKindOfHandleIsRefused) {
  std::vector<NativeHandle> handles = no_sockets();
  handles.push_back(file_of_size(0));
  handles.emplace_back();
  for (NativeHandle& handle : handles) {
    EXPECT_THAT([&] { HandleSocket{std::move(handle)}; }, throws<InvalidArgument>(wanted_socket()));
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
  EXPECT_EQ(child.wait(), kKilled);
  EXPECT_THROW(child.socket().receive(), PeerClosed);
}

const Role kFailing("failing", [](Peer& /*parent*/) { ADD_FAILURE() << "This one is meant."; });

TEST(ProcessesWithSockets, FailedExpectationFailsTheChild) {
  EXPECT_EQ(ChildProcess(kFailing).wait(), 1);
}

}  // namespace
}  // namespace cistern::test
