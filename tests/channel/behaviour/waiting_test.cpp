#include <future>
#include <thread>

#include "channel/behaviour/sides.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using ChannelWaiting = TwoSides;

template <class End>
std::future<void> cancel_soon(End& end) {
  return std::async(std::launch::async, [&end] {
    std::this_thread::sleep_for(kMoment);
    end.cancel();
  });
}

TEST_P(ChannelWaiting, CallsTimeOutAndAreCancelled) {
  for (const WaitMode mode : {WaitMode::Sleep, WaitMode::Spin}) {
    run(
        [&](Side& side) {
          side.meet();
          Sender sender =
              side.sender({.max_frame_bytes = kSlotBytes, .queue_frames = 1, .wait = mode});
          side.meet();
          const std::future<void> cancelled = cancel_soon(sender);
          ChannelStatus status = ChannelStatus::Ok;
          for (std::uint64_t i = 0; status == ChannelStatus::Ok; ++i) {
            status = offer_words(sender, words_of(i), ChannelTimeout::max(), side.stream);
          }
          EXPECT_EQ(status, ChannelStatus::Cancelled);
          EXPECT_EQ(sender.wait_for_receivers(2, kMoment), ChannelStatus::Timeout);
          side.meet();
          send_words(sender, words_of(0), side.stream);
          sender.end();
          side.meet();
        },
        [&](Side& side) {
          Receiver receiver = side.receiver({.wait = mode});
          for (int with_sender = 0; with_sender < 2; ++with_sender) {
            EXPECT_EQ(receiver.try_receive(side.stream).status(), ChannelStatus::Timeout);
            EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
            const std::future<void> cancelled = cancel_soon(receiver);
            EXPECT_EQ(receiver.receive(side.stream).status(), ChannelStatus::Cancelled);
            side.meet();
          }
          side.meet();
          receiver.cancel();
          EXPECT_EQ(receiver.receive().status(), ChannelStatus::Cancelled);
          while (receiver.receive(kPatience)) continue;
          EXPECT_GT(receiver.stats().received, 0U);
          side.meet();
        });
  }
}

TEST_P(ChannelWaiting, PollTellsOfFramesAndOfTheEnd) {
  constexpr std::uint64_t kFrames = 30;
  run(
      [&](Side& side) {
        side.meet();
        Sender sender = side.sender();
        for (std::uint64_t i = 0; i < kFrames; ++i) {
          send_words(sender, words_of(i), side.stream);
          if (i % 10 == 0) std::this_thread::sleep_for(kMoment);
        }
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.max_held = 1});
        const NativeHandle& handle = receiver.poll_handle();
        EXPECT_FALSE(becomes_ready(handle, kMoment));
        side.meet();
        std::uint64_t received = 0;
        int wakes = 0;
        for (ChannelStatus status{}; status != ChannelStatus::Ended; ++wakes) {
          ASSERT_TRUE(becomes_ready(handle, kPatience));
          const ChannelResult<Frame> frame = receiver.try_receive(side.stream);
          status = frame.status();
          if (!frame) continue;
          EXPECT_EQ(words_in(*frame, side.stream), words_of(received++));
        }
        EXPECT_EQ(received, kFrames);
        EXPECT_LT(wakes, 10 * kFrames);
      });
}

TEST_P(ChannelWaiting, PollIsQuietWhileAllHandsAreFull) {
  run(
      [&](Side& side) {
        side.meet();
        Sender sender = side.sender();
        for (std::uint64_t i = 0; i < 2; ++i) send_words(sender, words_of(i), side.stream);
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.max_held = 1});
        const NativeHandle& handle = receiver.poll_handle();
        side.meet();
        Frame held = must(receiver.receive(kPatience));
        int wakes = 0;
        for (; wakes < 100 && becomes_ready(handle, kMoment); ++wakes) {
          EXPECT_THROW(static_cast<void>(receiver.try_receive()), InvalidState);
        }
        EXPECT_LT(wakes, 100);
        held.release();
        EXPECT_TRUE(becomes_ready(handle, kPatience));
        expect_words(receiver, 1, side.stream);
      });
}

CISTERN_ON_EVERY_DEVICE(ChannelWaiting);

}  // namespace
}  // namespace cistern::test
