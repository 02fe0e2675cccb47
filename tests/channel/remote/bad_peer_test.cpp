#include <thread>

#include "channel/patterns.hpp"
#include "channel/remote/wire.hpp"
#include "cistern/interop/mpi.hpp"
#include "cluster/cluster_state.hpp"
#include "support/backends.hpp"

// Rank 0 has a real end of a channel, and rank 1 writes the other end's messages by hand.

namespace cistern::test {
namespace {

using detail::remote::Kind;
using detail::remote::Mail;
using detail::remote::Verdict;

class BadRank : public testing::Test {
 protected:
  Mail await(Kind kind) {
    while (true) {
      const std::optional<Mail> mail = wire_.collect();
      if (mail && mail->message.kind == kind) return *mail;
      std::this_thread::yield();
    }
  }

  /// As a sender, whose link is number 1.
  void begin(std::uint64_t queue_frames, std::uint64_t chunk_bytes) {
    wire_.send(0, {.kind = Kind::Begin,
                   .end = await(Kind::Subscribe).message.end,
                   .link = 1,
                   .count = queue_frames,
                   .max_frame_bytes = 1000,
                   .chunk_bytes = chunk_bytes});
  }

  void send_header(const detail::FrameHeader& header) {
    begin(8, detail::kHostChunkBytes);
    wire_.send(0, {.kind = Kind::Frame, .link = 1}, std::as_bytes(std::span(&header, 1)));
  }

  template <class Exception>
  void expect_receiver_throws(const std::string& text, const std::function<void()>& misbehave) {
    if (world_.rank() == 1) {
      misbehave();
      await(Kind::Quit);
      return wire_.send(0, {.kind = Kind::End, .link = 1});
    }
    Receiver receiver(kChannel, Location::host(), {.cluster = cluster_});
    EXPECT_THAT([&] { return receiver.receive(kPatience); }, throws<Exception>(text));
    EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
  }

  void TearDown() override { world_.barrier(); }

  const Cluster world_ = Cluster::world();
  const Cluster cluster_ = cluster_from(MPI_COMM_WORLD);
  detail::remote::Wire wire_{detail::ClusterState::of(cluster_).group(), {0}};
};

TEST_F(BadRank, OffersChunksOfNoSize) {
  expect_receiver_throws<FormatError>("in chunks of 0 bytes", [&] { begin(8, 0); });
}

TEST_F(BadRank, OffersAnEndlessQueue) {
  expect_receiver_throws<FormatError>("a queue of 257", [&] { begin(257, 1 << 20); });
}

TEST_F(BadRank, AnnouncesAFrameLargerThanItsSlots) {
  expect_receiver_throws<FormatError>("1001 bytes", [&] { send_header({.size_bytes = 1001}); });
}

TEST_F(BadRank, LeavesOutTheNotes) {
  expect_receiver_throws<FormatError>("56 bytes, not 66",
                                      [&] { send_header({.layout_bytes = 10}); });
}

TEST_F(BadRank, SendsTooFewBytes) {
  expect_receiver_throws<IoError>("sent 0 of 100 bytes", [&] {
    send_header({.size_bytes = 100});
    detail::Request::send({}, wire_.address(0, 1)).wait();
  });
}

TEST_F(BadRank, RefusesInAnotherVersion) {
  if (world_.rank() == 1) {
    const std::uint64_t end = await(Kind::Subscribe).message.end;
    wire_.send(0, {.version = 99, .kind = Kind::Begin, .end = end});
    detail::ClusterState::of(cluster_).group().mailbox().post(0, {std::byte{1}});
    return wire_.send(0, {.version = 99, .kind = Kind::Refuse, .end = end},
                      detail::remote::Ending{Verdict::FormatError, "it speaks version 99"});
  }
  Receiver receiver(kChannel, Location::host(), {.cluster = cluster_});
  EXPECT_THAT([&] { return receiver.receive(kPatience); }, throws<FormatError>("version 99"));
}

TEST_F(BadRank, SubscribesInAnotherVersionOrGivesFalseCredit) {
  if (world_.rank() == 0) {
    const Sender sender(kChannel, Location::host(), {.cluster = cluster_});
    world_.barrier();
    EXPECT_EQ(sender.stats().receivers, 0U);
    return;
  }
  wire_.announce({.version = 99, .kind = Kind::Subscribe, .end = 1}, kChannel);
  const Mail refusal = await(Kind::Refuse);
  EXPECT_EQ(refusal.message.verdict, Verdict::FormatError);
  EXPECT_THAT(refusal.text(), testing::HasSubstr("and the receiver version 99"));

  wire_.announce({.kind = Kind::Subscribe, .end = 2}, kChannel);
  const std::uint64_t link = await(Kind::Begin).message.link;
  wire_.send(0, {.kind = Kind::Credit, .link = link + 1, .count = 1});
  wire_.send(0, {.kind = Kind::Credit, .link = link, .count = 1});
  EXPECT_EQ(await(Kind::End).message.verdict, Verdict::FormatError);
  wire_.send(0, {.kind = Kind::Done, .link = link});
  world_.barrier();
}

}  // namespace
}  // namespace cistern::test
