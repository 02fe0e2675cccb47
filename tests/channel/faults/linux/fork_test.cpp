#include "channel/faults/linux/forked.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

using ProcessesWithHeirs = FaultyChannel;

/// A child that keeps every handle of the calling process open, until the pipe's end.
void leave_an_heir(const std::array<int, 2>& pipe) {
  if (fork() != 0) return;
  close(pipe[1]);
  char nothing = 0;
  _exit(static_cast<int>(read(pipe[0], &nothing, 1)));
}

// The benchmark times this, for a peer with 4 GiB.
TEST_F(ProcessesWithHeirs, AreMissedWhileTheirForkedChildLives) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const NativeHandle read_end(ends[0]);
  const NativeHandle write_end(ends[1]);
  Forked peer([&] {
    Sender sender(kChannel, cpu, options);
    const Receiver receiver("back", cpu);
    leave_an_heir(ends);
    ASSERT_EQ(sender.wait_for_receivers(1), ChannelStatus::Ok);
    std::uint64_t sequence = 0;
    send_next(sender, sequence, kPatience);
    sleep_for_ever();
  });
  Sender back("back", cpu, options);
  Receiver receiver(kChannel, cpu);
  EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
  ASSERT_EQ(back.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
  const NativeHandle& flag = receiver.poll_handle();

  ::kill(peer.id(), SIGKILL);
  ChannelStatus status = ChannelStatus::Timeout;
  while (status == ChannelStatus::Timeout && becomes_ready(flag, std::chrono::minutes(1))) {
    status = receiver.try_receive().status();
  }
  EXPECT_EQ(status, ChannelStatus::SenderLost);
  for (std::uint64_t sequence = 0; sequence < 5;) {
    ASSERT_EQ(send_next(back, sequence, kPatience), ChannelStatus::Ok);
  }
  Sender restarted(kChannel, cpu, options);
  std::uint64_t sequence = 0;
  send_next(restarted, sequence, kPatience);
  EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
}

TEST_F(ProcessesWithHeirs, AForkedChildsEndHarmsNothing) {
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
