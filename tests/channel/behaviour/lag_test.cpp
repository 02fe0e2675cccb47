#include "channel/behaviour/sides.hpp"

namespace cistern::test {
namespace {

using ChannelLag = TwoSides;

SenderOptions short_queue() { return {.max_frame_bytes = kSlotBytes, .queue_frames = 3}; }

TEST_P(ChannelLag, HoldsTheSenderBackAndLosesNothing) {
  constexpr std::uint64_t kFrames = 40;
  run(
      [&](Side& side) {
        Sender sender = side.sender(short_queue());
        std::uint64_t sent = 0;
        while (sent < kFrames &&
               offer_words(sender, words_of(sent), kMoment, side.stream) == ChannelStatus::Ok) {
          ++sent;
        }
        // Between hosts, some more are on their way.
        EXPECT_THAT(sent, testing::AllOf(testing::Ge(3U), testing::Le(side.remote() ? 20U : 3U)));
        side.meet();
        while (sent < kFrames) send_words(sender, words_of(sent++), side.stream);
        EXPECT_EQ(sender.stats().dropped, 0U);
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        side.meet();
        for (std::uint64_t i = 0; i < kFrames; ++i) {
          EXPECT_EQ(expect_words(receiver, i, side.stream).sequence(), i);
        }
        EXPECT_EQ(receiver.stats().dropped, 0U);
      });
}

TEST_P(ChannelLag, DropsTheOldestAndCountsThem) {
  constexpr std::uint64_t kFrames = 40;
  run(
      [&](Side& side) {
        Sender sender = side.sender(short_queue());
        send_words(sender, words_of(0), side.stream);
        side.meet();
        for (std::uint64_t i = 1; i < kFrames; ++i) {
          EXPECT_EQ(offer_words(sender, words_of(i), {}, side.stream), ChannelStatus::Ok);
        }
        if (!side.remote()) {
          EXPECT_EQ(sender.stats().dropped, kFrames - 4);
        }
        sender.end();
        side.meet();
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.lag = LagPolicy::DropOldest});
        const Frame kept = expect_words(receiver, 0, side.stream);
        side.meet();
        side.meet();
        std::vector<std::uint64_t> got;
        while (const auto frame = receiver.receive(kPatience, side.stream)) {
          got.push_back(frame->sequence());
          EXPECT_EQ(words_in(*frame, side.stream), words_of(got.back()));
        }
        ASSERT_THAT(got, testing::SizeIs(testing::AllOf(testing::Ge(3U), testing::Le(20U))));
        EXPECT_TRUE(std::ranges::is_sorted(got));
        EXPECT_THAT(std::vector(got.end() - 3, got.end()), testing::ElementsAre(37, 38, 39));
        EXPECT_EQ(receiver.stats().dropped, kFrames - 1 - got.size());
        EXPECT_EQ(words_in(kept, side.stream), words_of(0));
      });
}

TEST_P(ChannelLag, HoldingTooManyFailsTheReceiverAlone) {
  constexpr std::uint64_t kHeld = 5;
  constexpr std::uint64_t kFrames = 20;
  run(
      [&](Side& side) {
        Sender sender = side.sender(short_queue());
        for (std::uint64_t i = 0; i < kFrames; ++i) send_words(sender, words_of(i), side.stream);
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.max_held = kHeld});
        std::vector<Frame> held;
        for (std::uint64_t i = 0; i < kFrames; ++i) {
          held.push_back(expect_words(receiver, i, side.stream));
          if (held.size() < kHeld) continue;
          EXPECT_THAT([&] { return receiver.try_receive(); }, throws<InvalidState>("max_held"));
          held.pop_back();
        }
        for (const Frame& frame : held) {
          EXPECT_EQ(words_in(frame, side.stream), words_of(frame.sequence()));
        }
      });
}

TEST_P(ChannelLag, AReceiverThatLeavesLetsTheSenderGo) {
  run(
      [&](Side& side) {
        Sender sender = side.sender(short_queue());
        for (std::uint64_t i = 0; i < 40; ++i) send_words(sender, words_of(i), side.stream);
        EXPECT_EQ(sender.stats().receivers, 0U);
        EXPECT_EQ(sender.stats().receivers_lost, 0U);
        side.meet();
      },
      [&](Side& side) {
        std::optional<Receiver> receiver = side.receiver();
        const Frame kept = expect_words(*receiver, 0, side.stream);
        receiver.reset();
        side.meet();
        EXPECT_EQ(words_in(kept, side.stream), words_of(0));
      });
}

CISTERN_ON_EVERY_DEVICE(ChannelLag);

}  // namespace
}  // namespace cistern::test
