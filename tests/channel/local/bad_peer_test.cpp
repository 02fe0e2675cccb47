#include <functional>
#include <random>

#include "channel/layout_codec.hpp"
#include "channel/local/fixture.hpp"
#include "channel/metadata_codec.hpp"
#include "channel/sender/usher.hpp"

// A peer with a bug, played by a sender's own parts.

namespace cistern::test {
namespace {

using ChannelBadPeer = HostChannel;
using detail::FrameHeader;

struct FaultySender {
  FaultySender() {
    outbox.add_slot({Location::host().with_sharing(), 1024});
    usher.emplace(detail::ChannelName(kChannel), outbox, std::nullopt, detail::Usher::Rules{});
  }

  /// Publishes a good frame of one array, after `spoil` has had its way with it.
  void publish(const std::function<void(detail::Slot&)>& spoil) {
    detail::Slot& slot = *outbox.lend(false).slot;
    const ElementType point({{"x", DType::Float32, 0}, {"y", DType::Float32, 4}}, 8);
    slot.describe(FrameLayout().add("points", point, {4, 8}));
    slot.header.metadata_bytes = static_cast<std::uint16_t>(
        detail::encode_map({{"id", std::string("lidar")}, {"t", 1.0}}, slot.notes.metadata));
    spoil(slot);
    outbox.publish(slot, {});
  }

  detail::Outbox outbox{detail::ChannelName(kChannel), 1};
  std::optional<detail::Usher> usher;
};

TEST_F(ChannelBadPeer, IndicesAndSizesAreChecked) {
  const std::vector<std::function<void(FrameHeader&)>> faults = {
      [](FrameHeader& header) { header.slot = 5000; },
      [](FrameHeader& header) { header.slot = 3; },
      [](FrameHeader& header) { header.size_bytes = 1025; },
      [](FrameHeader& header) { header.size_bytes = 255; },
      [](FrameHeader& header) { header.layout_bytes = 60'000; },
      [](FrameHeader& header) { header.layout_bytes = 9; },
      [](FrameHeader& header) { header.metadata_bytes = 60'000; },
      [](FrameHeader& header) { header.metadata_bytes = 2; },
      [](FrameHeader& header) { header.element = 1; },
      [](FrameHeader& header) { header.element = 4 << 8 | 200; },
      [](FrameHeader& header) { header.element = 7 << 8; },
  };
  Receiver receiver(kChannel, cpu);
  for (std::size_t i = 0; i < faults.size(); ++i) {
    FaultySender sender;
    sender.publish([&](detail::Slot& slot) { faults[i](slot.header); });
    EXPECT_THAT([&] { return receiver.try_receive(); }, throws<FormatError>("broken the protocol"))
        << "fault " << i;
  }
  Sender good(kChannel, cpu, small_slots());
  send_words(good, words_of(1), stream);
  expect_words(receiver, 1, stream);
}

TEST_F(ChannelBadPeer, ASlotThatNeverComesIsAnError) {
  Receiver receiver(kChannel, cpu);
  FaultySender().publish([](detail::Slot& slot) {
    slot.outbox.control().slots = 4;
    slot.header.slot = 3;
  });
  EXPECT_THAT([&] { return receiver.try_receive(); }, throws<Unavailable>("slot 3"));
}

TEST_F(ChannelBadPeer, DamagedNotesNeverReachPastTheFrame) {
  std::mt19937 random(1);
  Receiver receiver(kChannel, cpu);
  std::optional<FaultySender> sender;
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    if (!sender) sender.emplace();
    sender->publish([&](detail::Slot& slot) {
      std::byte& victim = round % 3 != 0
                              ? slot.notes.layout[random() % slot.header.layout_bytes]
                              : slot.notes.metadata[random() % slot.header.metadata_bytes];
      victim ^= std::byte{1} << random() % 8;
    });
    try {
      const Frame frame = must(receiver.try_receive());
      const View<const std::byte> array = frame.array(frame.array_name(0)).bytes();
      EXPECT_LE(array.offset_bytes() + array.size(), 256U);
      if (frame.metadata_name().empty()) frame.metadata_map();
    } catch (const FormatError&) {
      ++refused;
      sender.reset();
      static_cast<void>(receiver.try_receive());
    }
  }
  EXPECT_GT(refused, 50);
}

TEST_F(ChannelBadPeer, AReceiversNonsenseCostsNoOtherAFrame) {
  Receiver honest(kChannel, cpu);
  const Receiver broken(kChannel, cpu);
  FaultySender sender;
  detail::Control::Seat& seat = sender.outbox.control().seats[1];
  for (std::uint64_t i = 0; i < 5; ++i) {
    seat.cursor = UINT64_MAX - i;
    seat.held[0] = 1'000'000 + i;
    sender.publish([](detail::Slot&) {});
    EXPECT_EQ(sender.outbox.lend(false).slot, nullptr);
    EXPECT_EQ(must(honest.try_receive()).sequence(), i);
  }
}

TEST_F(ChannelBadPeer, AnotherProtocolVersionIsNamed) {
  {
    const Receiver newer(kChannel, cpu);
    detail::Roster::existing(detail::ChannelName(kChannel)).value().page().version = 99;
    EXPECT_THAT([&] { Sender(kChannel, cpu); }, throws<FormatError>("protocol version 99"));
    EXPECT_THAT([&] { Receiver(kChannel, cpu); }, throws<FormatError>("protocol version 99"));
  }
  EXPECT_EQ(Sender(kChannel, cpu).stats().receivers, 0U);
}

}  // namespace
}  // namespace cistern::test
