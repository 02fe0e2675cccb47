#include "channel/faults/forked.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

using ProcessesAlive = ForkedChannel;

/// Longer than every way of noticing a death takes.
constexpr std::chrono::milliseconds kLongStop{700};

TEST_F(ProcessesAlive, AStoppedReceiverKeepsItsFramesAlsoOfANewSender) {
  Forked child([&] {
    Receiver receiver(kChannel, cpu);
    raise(SIGSTOP);
    for (std::uint64_t i = 0; i < 5; ++i) {
      const Frame frame = must(receiver.receive(kPatience));
      EXPECT_TRUE(whole(frame) && frame.sequence() == i);
    }
  });
  ASSERT_FALSE(child.next_event());
  Sender sender(kChannel, cpu, options);
  std::uint64_t sequence = 0;
  while (send_next(sender, sequence, kLongStop) == ChannelStatus::Ok) ASSERT_LE(sequence, 2U);
  EXPECT_EQ(sender.stats().receivers, 1U);
  kill(child.id(), SIGCONT);
  while (sequence < 5) ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
  EXPECT_EQ(child.wait(), 0);
  EXPECT_EQ(sender.stats().receivers_lost, 0U);
}

TEST_F(ProcessesAlive, AStoppedReceiverLosesNothingInMoreSlotsThanItsSocketHolds) {
  constexpr std::uint64_t kFrames = ChannelLimits::kQueueFrames;
  Forked child([&] {
    Receiver receiver(kChannel, cpu);
    raise(SIGSTOP);
    for (std::uint64_t i = 0; i < kFrames; ++i)
      EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
    EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::Ended);
  });
  ASSERT_FALSE(child.next_event());
  Sender sender(kChannel, cpu, {.max_frame_bytes = 4096, .queue_frames = kFrames});
  std::uint64_t sequence = 0;
  while (sequence < kFrames && send_next(sender, sequence, kMoment) == ChannelStatus::Ok) continue;
  if (sequence == kFrames) sender.end();  // Only where sockets are larger than by default.
  kill(child.id(), SIGCONT);
  while (sequence < kFrames) ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
  sender.end();
  EXPECT_EQ(child.wait(), 0);
}

TEST_F(ProcessesAlive, AReceiverThatWasCountedGetsTheFrameOfASenderThatDiesAtOnce) {
  for (int round = 0; round < 20; ++round) {
    Forked child([&] {
      Sender sender(kChannel, cpu, options);
      sender.reserve(round % 2 == 0 ? 1 : 300);
      raise(SIGSTOP);
      sender.wait_for_receivers(1);
      std::uint64_t sequence = 0;
      send_next(sender, sequence, kPatience);
      raise(SIGKILL);
    });
    ASSERT_FALSE(child.next_event());
    kill(child.id(), SIGCONT);
    Receiver receiver(kChannel, cpu);
    EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
    EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
  }
}

TEST_F(ProcessesAlive, AStoppedSenderKeepsItsNameAndTakesInWhoCameMeanwhile) {
  Receiver early(kChannel, cpu);
  Forked child([&] {
    Sender sender(kChannel, cpu, options);
    raise(SIGSTOP);
    std::uint64_t sequence = 0;
    send_next(sender, sequence, kPatience);
  });
  ASSERT_FALSE(child.next_event());
  Receiver late(kChannel, cpu);
  EXPECT_EQ(early.try_receive().status(), ChannelStatus::Timeout);
  EXPECT_THAT([&] { Sender(kChannel, cpu); }, throws<InvalidState>("has a sender"));
  kill(child.id(), SIGCONT);
  for (Receiver* receiver : {&early, &late}) {
    EXPECT_TRUE(whole(must(receiver->receive(kPatience))));
    EXPECT_EQ(receiver->receive(kPatience).status(), ChannelStatus::Ended);
  }
}

TEST_F(ProcessesAlive, AForkedChildsEndHarmsNothing) {
  std::optional<Receiver> receiver(std::in_place, kChannel, cpu);
  std::optional<Sender> sender(std::in_place, kChannel, cpu, options);
  std::uint64_t sequence = 0;
  send_next(*sender, sequence, {});
  std::optional<Frame> held = receiver->try_receive();
  std::optional<Loan<int>> loan = sender->loan<int>(1);

  Forked child([&] {
    EXPECT_THAT([&] { return receiver->try_receive(); }, throws<InvalidState>("forked"));
    EXPECT_THAT([&] { sender->end(); }, throws<InvalidState>("forked"));
    receiver.reset();
    sender.reset();
    held.reset();
    loan.reset();
  });
  EXPECT_EQ(child.wait(), 0);

  loan.reset();
  while (sequence < 10) {
    ASSERT_EQ(send_next(*sender, sequence, {}), ChannelStatus::Ok);
    EXPECT_TRUE(whole(must(receiver->try_receive())));
  }
  EXPECT_TRUE(whole(*held));
  EXPECT_THAT([&] { Sender(kChannel, cpu); }, throws<InvalidState>("has a sender"));
  EXPECT_EQ(sender->stats().receivers, 1U);
}

}  // namespace
}  // namespace cistern::test
