#include <array>
#include <fstream>
#include <random>

#include "channel/faults/forked.hpp"
#include "support/process_usage.hpp"
#include "support/sanitized.hpp"

namespace cistern::test {
namespace {

using ProcessesKilledAtRandom = ForkedChannel;

void send_for_ever(const char* name, const SenderOptions& options) {
  Sender sender(name, Device::cpu(), options);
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

/// Of rosters, queues and slots.
std::size_t channel_mappings() {
  std::ifstream maps("/proc/self/maps");
  std::size_t count = 0;
  for (std::string line; std::getline(maps, line);) {
    count += line.find("memfd:cistern") != std::string::npos ||
             line.find(".channel") != std::string::npos;
  }
  return count;
}

struct Usage {
  std::size_t handles = open_handles();
  std::size_t shared_mappings = channel_mappings();
};

// This process is the survivor on both sides: it receives on one channel and sends on another.
TEST_F(ProcessesKilledAtRandom, AThousandTimesLeaveNothingTornOrBehind) {
  constexpr int kKills = kSanitized ? 250 : 1000;  // A sanitized process is slow to fork.
  const Usage before;
  {
    Receiver receiver("in", cpu);
    Sender sender("out", cpu, options);
    const std::array<std::function<void()>, 4> roles = {
        [&] { send_for_ever("in", options); }, [] { check_for_ever("in", LagPolicy::DropOldest); },
        [] { check_for_ever("out", LagPolicy::HoldSender); },
        [] { check_for_ever("out", LagPolicy::DropOldest); }};
    std::array<std::optional<Forked>, roles.size()> children;
    for (std::size_t i = 0; i < roles.size(); ++i) children[i].emplace(roles[i]);

    std::mt19937 random(1);
    std::uint64_t sent = 0;
    std::uint64_t expected = 0;
    for (int kill = 0; kill < kKills && !HasFailure(); ++kill) {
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
      ASSERT_EQ(children[victim]->kill(), -SIGKILL);
      children[victim].emplace(roles[victim]);
    }
    for (std::optional<Forked>& child : children) EXPECT_EQ(child->kill(), -SIGKILL);

    EXPECT_TRUE(recovers(sender));
    EXPECT_LE(sender.stats().slots, 12U);
    EXPECT_GT(sender.stats().receivers_lost, 0U);
    EXPECT_GT(receiver.stats().received, 0U);
    for (int quiet = 0; quiet < 2;) {
      quiet = receiver.try_receive().status() == ChannelStatus::Timeout ? quiet + 1 : 0;
    }
    // Its slots and queue, the two rosters, a listener and perhaps a caller that never spoke.
    // The receiver's own thread lets go of the last sender's.
    const std::size_t most = before.handles + sender.stats().slots + 5;
    EXPECT_TRUE(eventually([&] { return open_handles() <= most; })) << open_handles();
  }
  const Usage after;
  EXPECT_EQ(after.handles, before.handles);
  EXPECT_EQ(after.shared_mappings, before.shared_mappings);
  EXPECT_THAT(folder.files(), testing::IsEmpty());
}

}  // namespace
}  // namespace cistern::test
