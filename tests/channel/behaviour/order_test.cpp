#include "channel/behaviour/sides.hpp"
#include "support/gate.hpp"

namespace cistern::test {
namespace {

using GatedChannel = TwoSides;

/// Every byte is `value`.
Words filled_with(unsigned value) { return Words(100, value * 0x01010101U); }

void queue_filled(Sender& sender, unsigned value, StreamRef stream) {
  Loan<std::uint32_t> loan = must(sender.loan<std::uint32_t>(100, kPatience));
  fill(loan.bytes(), static_cast<std::byte>(value), stream);
  sender.publish(std::move(loan), stream);
}

TEST_P(GatedChannel, AFrameWaitsForItsStreamAndForEarlierFrames) {
  run(
      [&](Side& side) {
        Sender sender = side.sender();
        const Stream other(device());
        sender.reserve(4);
        queue_filled(sender, 1, side.stream);
        side.meet();
        Gate gate(side.stream);
        queue_filled(sender, 2, side.stream);
        queue_filled(sender, 3, other);
        side.meet();
        side.meet();
        EXPECT_EQ(sender.stats().published, 1U);
        gate.open();
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        EXPECT_EQ(words_in(must(receiver.receive(kPatience)), side.stream), filled_with(1));
        side.meet();
        side.meet();
        EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
        side.meet();
        for (const unsigned value : {2U, 3U}) {
          EXPECT_EQ(words_in(must(receiver.receive(kPatience)), side.stream), filled_with(value));
        }
      });
}

TEST_P(GatedChannel, ASlotWaitsForTheStreamsThatReadIt) {
  constexpr unsigned kFrames = 12;
  run(
      [&](Side& side) {
        Sender sender = side.sender({.max_frame_bytes = kSlotBytes, .queue_frames = 2});
        sender.reserve(3);
        for (unsigned value = 1; value <= kFrames; ++value) {
          queue_filled(sender, value, side.stream);
          side.meet();
        }
        side.meet();
      },
      [&](Side& side) {
        // The frame is received on one stream, and read late on another.
        const Stream slow(device());
        Buffer<std::uint32_t> late = side.pool.allocate<std::uint32_t>(100);
        side.pool.reserve(400, 16);
        Receiver receiver = side.receiver();
        std::optional<Gate> gate;
        for (unsigned value = 1; value <= kFrames; ++value) {
          side.meet();
          const Frame frame = must(receiver.receive(kPatience, side.stream));
          if (value != kFrames / 2) continue;
          gate.emplace(slow);
          copy(frame.view<std::uint32_t>(), late.view(), slow);
        }
        gate.reset();
        EXPECT_EQ(fetch<std::uint32_t>(late, slow), filled_with(kFrames / 2));
        side.meet();
      });
}

TEST_P(GatedChannel, AReceiverWaitsForItsOwnStream) {
  run(
      [&](Side& side) {
        Sender sender = side.sender();
        for (const unsigned value : {1U, 2U}) queue_filled(sender, value, side.stream);
        sender.flush();
        side.meet();
        side.meet();
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.max_held = 1});
        side.meet();
        Frame first = must(receiver.receive(kPatience, side.stream));
        Gate gate(side.stream);
        first.release();
        EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
        gate.open();
        EXPECT_EQ(words_in(must(receiver.receive(kPatience)), side.stream), filled_with(2));
        side.meet();
      });
}

TEST_P(GatedChannel, AnAbandonedLoanWaitsForItsStream) {
  run(
      [&](Side& side) {
        Sender sender = side.sender();
        const Stream other(device());
        sender.reserve(2);
        queue_filled(sender, 1, other);
        side.meet();
        Gate gate(side.stream);
        std::optional abandoned = must(sender.loan<std::uint32_t>(100));
        const std::size_t slot = abandoned->slot();
        fill(abandoned->bytes(), std::byte{9}, side.stream);
        abandoned.reset();
        Loan<std::uint32_t> next = must(sender.loan<std::uint32_t>(100));
        EXPECT_NE(next.slot(), slot);
        gate.open();
        fill(next.bytes(), std::byte{2}, other);
        sender.publish(std::move(next));
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        must(receiver.receive(kPatience)).release();
        side.meet();
        const Frame frame = must(receiver.receive(kPatience));
        EXPECT_EQ(frame.sequence(), 1U);
        EXPECT_EQ(words_in(frame, side.stream), filled_with(2));
      });
}

TEST_P(GatedChannel, AFrameWhoseStreamFailsIsWithheld) {
  run(
      [&](Side& side) {
        Sender sender = side.sender();
        side.stream.submit([] { throw InvalidData("the sensor has failed"); });
        queue_filled(sender, 1, side.stream);
        EXPECT_THAT([&] { sender.flush(); }, throws<InvalidData>("the sensor has failed"));
        EXPECT_THROW(side.stream.wait(), InvalidData);
        queue_filled(sender, 2, side.stream);
        sender.flush();
        side.stream.submit([] { throw InvalidData("and again, unnoticed"); });
        queue_filled(sender, 3, side.stream);
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        EXPECT_EQ(words_in(must(receiver.receive(kPatience)), side.stream), filled_with(2));
        EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
      });
}

CISTERN_ON_EVERY_DEVICE(GatedChannel);

}  // namespace
}  // namespace cistern::test
