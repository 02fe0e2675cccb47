#include <array>
#include <random>

#include "channel/faults/fixture.hpp"
#include "os/handle.hpp"
#include "support/child_process.hpp"
#include "support/process_usage.hpp"
#include "victim.hpp"

namespace cistern::test {
namespace {

using ProcessesKilledAtRandom = FaultyChannel;

void send_for_ever(const char* name) {
  Sender sender(name, Device::cpu(), tiny_queue());
  for (std::uint64_t sequence = 0;;) send_next(sender, sequence, ChannelTimeout::max());
}

/// Ends only if a frame is torn, out of order, or changes while it is held.
void check_for_ever(const char* name, LagPolicy lag) {
  Receiver receiver(name, Device::cpu(), {.lag = lag});
  std::optional<Frame> last;
  while (true) {
    ChannelResult<Frame> frame = receiver.receive();
    if (frame && last) {
      const std::uint64_t gap = frame->sequence() - last->sequence();
      ASSERT_TRUE(lag == LagPolicy::HoldSender ? gap == 1 : gap >= 1 && gap < INT64_MAX);
    }
    ASSERT_TRUE((!frame || whole(*frame)) && (!last || whole(*last)));
    last = std::move(frame);
  }
}

struct Usage {
  std::size_t handles = open_handles();
  std::size_t mapped = shared_mappings();
};

// This process is the survivor on both sides: it receives on one channel and sends on another.
TEST_F(ProcessesKilledAtRandom, LeaveNothingTornOrBehind) {
  // On Windows, a sender that dies between passing a handle and telling its number leaves it.
  const std::size_t stray = os::handles_are_descriptors() ? 0 : 5;
  const Usage before;
  {
    Receiver receiver("in", cpu);
    const std::size_t listening = open_handles();
    Sender sender("out", cpu, options);
    const std::array<void (*)(), 4> roles = {[] { send_for_ever("in"); },
                                             [] { check_for_ever("in", LagPolicy::DropOldest); },
                                             [] { check_for_ever("out", LagPolicy::HoldSender); },
                                             [] { check_for_ever("out", LagPolicy::DropOldest); }};
    std::array<std::optional<Victim>, roles.size()> children;
    for (std::size_t i = 0; i < roles.size(); ++i) children[i].emplace(roles[i]);

    std::mt19937 random(1);
    std::uint64_t sent = 0;
    std::uint64_t expected = 0;
    for (int kill = 0; kill < kVictims && !HasFailure(); ++kill) {
      // From the middle of a start to well into the stream.
      const auto end =
          std::chrono::steady_clock::now() + std::chrono::microseconds(random() % 4000);
      while (std::chrono::steady_clock::now() < end) {
        send_next(sender, sent, {});
        const ChannelResult<Frame> frame = receiver.receive(std::chrono::microseconds(50));
        if (frame.status() == ChannelStatus::SenderLost) expected = 0;
        if (!frame) continue;
        ASSERT_TRUE(whole(*frame));
        ASSERT_EQ(frame->sequence(), expected);
        expected = frame->sequence() + 1;
      }
      const std::size_t victim = random() % children.size();
      ASSERT_EQ(children[victim]->kill(), kKilled);
      children[victim].emplace(roles[victim]);
    }
    for (std::optional<Victim>& child : children) {
      EXPECT_EQ(child->kill(), kKilled);
      child.reset();
    }

    EXPECT_TRUE(recovers(sender));
    EXPECT_LE(sender.stats().slots, 12U);
    EXPECT_GT(sender.stats().receivers_lost, 0U);
    EXPECT_GT(receiver.stats().received, 0U);
    // Its slots and queue, what the receiver began with, the other roster, and perhaps a caller
    // that never spoke. The receiver's own thread lets go of the last sender's.
    const std::size_t most = listening + sender.stats().slots + 3 + stray;
    EXPECT_TRUE(eventually([&] {
      return receiver.try_receive().status() == ChannelStatus::Timeout && open_handles() <= most;
    })) << open_handles();
  }
  const Usage after;
  EXPECT_LE(after.handles - before.handles, stray);
  EXPECT_EQ(after.mapped, before.mapped);
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

}  // namespace
}  // namespace cistern::test
