#include "channel/faults/fixture.hpp"
#include "support/backends.hpp"
#include "support/child_process.hpp"

namespace cistern::test {
namespace {

using ProcessesAlive = FaultyChannel;

/// Longer than every way of noticing a death takes.
constexpr std::chrono::milliseconds kLongStop{700};

/// For a child, which goes on when `resume` has been called.
void ask_to_be_stopped(Peer& parent) {
  parent.tell();
  parent.hear();
}

void stop(ChildProcess& child) {
  child.hear();
  child.stop();
  child.tell();
}

const Role kStoppedReceiver("stopped receiver", [](Peer& parent) {
  const auto frames = parent.hear<std::uint64_t>();
  Receiver receiver(kChannel, Device::cpu());
  ask_to_be_stopped(parent);
  for (std::uint64_t i = 0; i < frames; ++i) {
    const Frame frame = must(receiver.receive(kPatience));
    EXPECT_TRUE(whole(frame) && frame.sequence() == i);
  }
  EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::Ended);
});

TEST_F(ProcessesAlive, AStoppedReceiverKeepsItsFramesAlsoOfANewSender) {
  ChildProcess child(kStoppedReceiver);
  child.tell(std::uint64_t{5});
  stop(child);
  Sender sender(kChannel, cpu, options);
  std::uint64_t sequence = 0;
  while (send_next(sender, sequence, kLongStop) == ChannelStatus::Ok) ASSERT_LE(sequence, 2U);
  EXPECT_EQ(sender.stats().receivers, 1U);
  child.resume();
  while (sequence < 5) ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
  sender.end();
  EXPECT_EQ(child.wait(), 0);
  EXPECT_EQ(sender.stats().receivers_lost, 0U);
}

TEST_F(ProcessesAlive, AStoppedReceiverLosesNothingInMoreSlotsThanItsSocketHolds) {
  constexpr std::uint64_t kFrames = ChannelLimits::kQueueFrames;
  ChildProcess child(kStoppedReceiver);
  child.tell(kFrames);
  stop(child);
  Sender sender(kChannel, cpu, {.max_frame_bytes = 4096, .queue_frames = kFrames});
  std::uint64_t sequence = 0;
  while (sequence < kFrames && send_next(sender, sequence, kMoment) == ChannelStatus::Ok) continue;
  if (sequence == kFrames) sender.end();  // Only where sockets are larger than by default.
  child.resume();
  while (sequence < kFrames) ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
  sender.end();
  EXPECT_EQ(child.wait(), 0);
}

const Role kShortLivedSender("short-lived sender", [](Peer& parent) {
  Sender sender(kChannel, Device::cpu(), tiny_queue());
  sender.reserve(parent.hear<std::size_t>());
  parent.tell();
  sender.wait_for_receivers(1);
  std::uint64_t sequence = 0;
  send_next(sender, sequence, kPatience);
  kill_self();
});

TEST_F(ProcessesAlive, AReceiverThatWasCountedGetsTheFrameOfASenderThatDiesAtOnce) {
  for (int round = 0; round < 20; ++round) {
    ChildProcess child(kShortLivedSender);
    child.tell<std::size_t>(round % 2 == 0 ? 1 : 300);
    child.hear();
    Receiver receiver(kChannel, cpu);
    EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
    EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
  }
}

const Role kStoppedSender("stopped sender", [](Peer& parent) {
  Sender sender(kChannel, Device::cpu(), tiny_queue());
  ask_to_be_stopped(parent);
  std::uint64_t sequence = 0;
  send_next(sender, sequence, kPatience);
});

TEST_F(ProcessesAlive, AStoppedSenderKeepsItsNameAndTakesInWhoCameMeanwhile) {
  Receiver early(kChannel, cpu);
  ChildProcess child(kStoppedSender);
  stop(child);
  Receiver late(kChannel, cpu);
  EXPECT_EQ(early.try_receive().status(), ChannelStatus::Timeout);
  EXPECT_THAT([&] { Sender(kChannel, cpu); }, throws<InvalidState>("has a sender"));
  child.resume();
  for (Receiver* receiver : {&early, &late}) {
    EXPECT_TRUE(whole(must(receiver->receive(kPatience))));
    EXPECT_EQ(receiver->receive(kPatience).status(), ChannelStatus::Ended);
  }
}

}  // namespace
}  // namespace cistern::test
