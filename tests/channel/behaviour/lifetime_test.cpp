#include "channel/behaviour/sides.hpp"

namespace cistern::test {
namespace {

using ChannelLifetime = TwoSides;

TEST_P(ChannelLifetime, ALateReceiverGetsWhatFollows) {
  run(
      [&](Side& side) {
        Sender sender(kChannel, device(), side.with_cluster({.max_frame_bytes = kSlotBytes}));
        for (std::uint64_t i = 0; i < 20; ++i) send_words(sender, words_of(i), side.stream);
        EXPECT_EQ(sender.wait_for_receivers(1, {}), ChannelStatus::Timeout);
        side.meet();
        ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
        send_words(sender, words_of(20), side.stream);
      },
      [&](Side& side) {
        side.meet();
        Receiver receiver = side.receiver();
        EXPECT_EQ(expect_words(receiver, 20, side.stream).sequence(), 20U);
        EXPECT_EQ(receiver.stats().dropped, 0U);
      });
}

TEST_P(ChannelLifetime, FramesOutliveTheirSenders) {
  run(
      [&](Side& side) {
        side.meet();
        Sender first = side.sender();
        for (std::uint64_t i = 0; i < 8; ++i) send_words(first, words_of(i), side.stream);
        first.end();
        EXPECT_THAT([&] { return first.loan<int>(1); }, throws<InvalidState>("has been ended"));
        try {
          Sender second = side.sender();
          send_words(second, words_of(100), side.stream);
          throw std::range_error("the program fails");
        } catch (const std::range_error&) {
          side.meet();
        }
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        side.meet();
        side.meet();
        const Frame kept = expect_words(receiver, 0, side.stream);
        for (std::uint64_t i = 1; i < 8; ++i) expect_words(receiver, i, side.stream);
        EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::Ended);
        EXPECT_EQ(expect_words(receiver, 100, side.stream).sequence(), 0U);
        EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
        EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
        EXPECT_EQ(words_in(kept, side.stream), words_of(0));
      });
}

CISTERN_ON_EVERY_DEVICE(ChannelLifetime);

}  // namespace
}  // namespace cistern::test
