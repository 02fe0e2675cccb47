#include <thread>

#include "channel/local/fixture.hpp"

namespace cistern::test {
namespace {

using ChannelReceivers = HostChannel;

TEST_F(ChannelReceivers, SixtyFourGetEveryFrameAndAnotherIsRefused) {
  std::vector<Receiver> receivers;
  while (receivers.size() < 32) receivers.emplace_back(kChannel, cpu);
  Sender sender(kChannel, cpu, small_slots());
  while (receivers.size() < 64) receivers.emplace_back(kChannel, cpu);
  EXPECT_THAT([&] { Receiver(kChannel, cpu); }, throws<InvalidState>("64 receivers"));
  for (std::uint64_t i = 0; i < 12; ++i) {
    send_words(sender, words_of(i), stream);
    for (Receiver& receiver : receivers) expect_words(receiver, i, stream);
  }
  receivers.pop_back();
  Receiver last(kChannel, cpu);
  send_words(sender, words_of(12), stream);
  expect_words(last, 12, stream);
  EXPECT_EQ(sender.stats().receivers, 64U);
}

TEST_F(ChannelReceivers, EachKeepsItsOwnPolicy) {
  Receiver exact(kChannel, cpu);
  Receiver latest(kChannel, cpu, {.lag = LagPolicy::DropOldest});
  Sender sender(kChannel, cpu, small_slots(1));
  for (std::uint64_t i = 0; i < 10; ++i) {
    send_words(sender, words_of(i), stream);
    EXPECT_EQ(sender.try_loan<int>(1).status(), ChannelStatus::Timeout);
    expect_words(exact, i, stream);
  }
  // A loan alone takes no frame away.
  const Loan<int> next = must(sender.try_loan<int>(1));
  expect_words(latest, 9, stream);
  EXPECT_EQ(latest.stats().dropped, 9U);
  EXPECT_EQ(sender.stats().dropped, 9U);
}

TEST_F(ChannelReceivers, HoldsThatCouldStarveTheSenderAreRefused) {
  std::vector<Buffer<std::byte>> own;
  while (own.size() < 4) own.emplace_back(Location::host().with_sharing(), 400);
  Sender sender(kChannel, std::move(own));
  Receiver first(kChannel, cpu, {.lag = LagPolicy::DropOldest, .max_held = 3});
  Receiver greedy(kChannel, cpu, {.lag = LagPolicy::DropOldest, .max_held = 1});
  EXPECT_THAT([&] { return greedy.try_receive(); }, throws<InvalidState>("more buffers"));
  EXPECT_EQ(greedy.try_receive().status(), ChannelStatus::Timeout);

  std::vector<Frame> held;
  for (std::uint64_t i = 0; i < 20; ++i) {
    EXPECT_EQ(offer_words(sender, words_of(i), {}, stream), ChannelStatus::Ok);
    if (held.size() < 3) held.push_back(expect_words(first, i, stream));
  }
  for (const Frame& frame : held) EXPECT_EQ(words_in(frame, stream), words_of(frame.sequence()));
  held.clear();
  expect_words(first, 19, stream);
}

TEST_F(ChannelReceivers, HoldsPastTheLimitOnSlotsAreRefused) {
  const Sender sender(kChannel, cpu, small_slots(256));
  const Receiver first(kChannel, cpu, {.max_held = 255});
  const Receiver second(kChannel, cpu, {.max_held = 255});
  Receiver third(kChannel, cpu, {.max_held = 3});
  EXPECT_THAT([&] { return third.try_receive(); }, throws<InvalidState>("holds 2 frames"));
  EXPECT_EQ(sender.stats().receivers, 2U);
}

TEST_F(ChannelReceivers, AnIdleOneGetsTheFramesOfManySenders) {
  constexpr std::uint64_t kSenders = 20;
  Receiver receiver(kChannel, cpu);
  for (std::uint64_t i = 0; i < kSenders; ++i) {
    Sender sender(kChannel, cpu, small_slots());
    send_words(sender, words_of(i), stream);
  }
  for (std::uint64_t i = 0; i < kSenders; ++i) {
    expect_words(receiver, i, stream);
    EXPECT_EQ(receiver.try_receive().status(), ChannelStatus::Ended);
  }
}

TEST_F(ChannelReceivers, TheLongestQueueIsReadAfterItsSendersEnd) {
  Receiver receiver(kChannel, cpu);
  Sender sender(kChannel, cpu, {.max_frame_bytes = 400, .queue_frames = 256});
  for (std::uint64_t i = 0; i < 256; ++i) send_words(sender, words_of(i), stream);
  sender.end();
  for (std::uint64_t i = 0; i < 256; ++i) expect_words(receiver, i, stream);
}

TEST_F(ChannelReceivers, ManyThreadsPublishAndRelease) {
  constexpr std::uint64_t kEach = 300;
  Receiver receiver(kChannel, cpu, {.max_held = 3});
  Sender sender(kChannel, cpu, small_slots(4));
  const auto produce = [&](std::uint64_t first) {
    const Stream own(cpu);
    for (std::uint64_t i = first; i < first + kEach; ++i) send_words(sender, words_of(i), own);
  };
  const std::jthread one(produce, 0);
  const std::jthread two(produce, kEach);
  std::array<std::uint64_t, 2> next = {0, kEach};
  std::jthread reader;
  for (std::uint64_t i = 0; i < 2 * kEach; ++i) {
    Frame frame = must(receiver.receive(kPatience));
    const std::uint64_t seed = next[frame.view<std::uint32_t>().span()[0] >= words_of(kEach)[0]]++;
    reader = std::jthread([seed, held = std::move(frame)] {
      EXPECT_EQ(words_in(held, inline_stream()), words_of(seed));
    });
  }
}

}  // namespace
}  // namespace cistern::test
