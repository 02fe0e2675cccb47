#include "channel/behaviour/sides.hpp"

namespace cistern::test {
namespace {

using ChannelContent = TwoSides;

std::int64_t system_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

TEST_P(ChannelContent, FramesOfAnySizeArriveInOrder) {
  constexpr std::size_t kWords = (9 << 20) / 4 + 1;
  const std::vector<std::size_t> sizes = {1, 0, 1000, kWords, 7, 0, 70'001, 3, kWords, 2, 5, 8};
  const std::int64_t start_ns = system_ns();
  run(
      [&](Side& side) {
        Sender sender = side.sender({.max_frame_bytes = 4 * kWords, .queue_frames = 2});
        for (std::size_t i = 0; i < sizes.size(); ++i) {
          send_words(sender, words_of(i, sizes[i]), side.stream);
        }
        EXPECT_EQ(sender.stats().published, sizes.size());
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        EXPECT_FALSE(receiver.route());
        for (std::size_t i = 0; i < sizes.size(); ++i) {
          const Frame frame = must(receiver.receive(kPatience, side.stream));
          EXPECT_EQ(frame.sequence(), i);
          EXPECT_TRUE(words_in(frame, side.stream) == words_of(i, sizes[i])) << "frame " << i;
          EXPECT_EQ(frame.location().device, device());
          EXPECT_GT(frame.publish_ns(), start_ns - 60'000'000'000);
          EXPECT_EQ(frame.capture_ns(), frame.publish_ns());
        }
        EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::Ended);
        EXPECT_EQ(receiver.route().value().scope, side.setting.scope());
        EXPECT_EQ(receiver.route().value().copies, side.remote());
        const std::size_t bytes = 4 * std::reduce(sizes.begin(), sizes.end());
        EXPECT_EQ(receiver.stats().bytes_copied, side.remote() ? bytes : 0);
        EXPECT_EQ(receiver.stats().received, sizes.size());
        EXPECT_EQ(receiver.stats().dropped, 0U);
      });
}

struct Return {
  float x;
  std::uint16_t ring;
};

struct Exposure {
  static constexpr const char* kName = "exposure/1";
  double seconds = 0;
};

TEST_P(ChannelContent, ArraysKeepTheirNamesStridesAndFields) {
  const ElementType point({{"x", DType::Float32, 0}, {"ring", DType::UInt16, 4}}, sizeof(Return));
  const Shape pitched({3, 5}, {16, 1});
  const Words pixels = words_of(1, 15);
  const MetadataMap map = {{"frame_id", std::string("os\0sensor", 9)},
                           {"gain", 1.5},
                           {"id", std::int64_t{-7}},
                           {"key", std::vector<std::byte>(3000, std::byte{9})}};
  run(
      [&](Side& side) {
        Sender sender = side.sender();
        for (std::uint16_t count = 1; count <= 3; ++count) {
          FrameLayout layout;
          layout.add("plane", DType::UInt32, pitched).add("points", point, {10});
          AnyLoan loan = must(sender.loan(layout));
          copy(host_view(pixels), loan.array<std::uint32_t>("plane"), side.stream);
          layout.clear();
          loan.describe(layout.add("plane", DType::UInt32, pitched).add("points", point, {count}));
          const std::vector<Return> returns(count, {2.5F, count});
          copy(host_view(returns), loan.array<Return>("points"), side.stream);
          loan.set_capture_ns(-count);
          if (count == 1) loan.set_metadata(Exposure{0.25});
          if (count == 2) loan.set_metadata(map);
          sender.publish(std::move(loan), side.stream);
          sender.flush();
        }
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        for (std::uint16_t count = 1; count <= 3; ++count) {
          const Frame frame = must(receiver.receive(kPatience, side.stream));
          ASSERT_EQ(frame.array_count(), 2U);
          EXPECT_EQ(frame.array_name(1), "points");
          EXPECT_EQ(frame.capture_ns(), -count);
          EXPECT_EQ(frame.array("plane").shape(), pitched);
          Words plane(15);
          copy(frame.array<std::uint32_t>("plane"), host_view(plane), side.stream);
          const auto returns = fetch(frame.array<Return>("points").flatten(), side.stream);
          EXPECT_EQ(plane, pixels);
          ASSERT_EQ(returns.size(), count);
          EXPECT_EQ(returns.back().ring, count);
          const ElementType type = frame.array("points").type();
          ASSERT_EQ(type.fields().size(), 2U);
          EXPECT_EQ(type.fields()[1].name, "ring");
          EXPECT_EQ(type.fields()[1].dtype, DType::UInt16);
          EXPECT_EQ(type.fields()[1].offset_bytes, 4U);
          EXPECT_EQ(frame.metadata_name(), count == 1 ? Exposure::kName : "");
          if (count == 1) {
            EXPECT_EQ(frame.metadata<Exposure>().seconds, 0.25);
          } else {
            EXPECT_TRUE(frame.metadata_map() == (count == 2 ? map : MetadataMap()));
          }
        }
      });
}

TEST_P(ChannelContent, AnyBufferIsSentWithOneCopy) {
  run(
      [&](Side& side) {
        Sender sender = side.sender();
        Buffer<std::uint32_t> matrix = side.pool.allocate<std::uint32_t>({2, 3}, side.stream);
        const Words values = {1, 2, 3, 4, 5, 6};
        copy(host_view(values), matrix.view(), side.stream);
        EXPECT_EQ(sender.send(matrix.strided().transpose(),
                              {.array = "turned", .capture_ns = 5, .metadata = {{"gain", 2.0}}},
                              side.stream),
                  ChannelStatus::Ok);
        EXPECT_EQ(sender.send(host_view(values), side.stream), ChannelStatus::Ok);
        sender.end();
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        const Frame turned = must(receiver.receive(kPatience, side.stream));
        EXPECT_EQ(turned.array("turned").shape(), Shape({3, 2}));
        EXPECT_EQ(turned.capture_ns(), 5);
        EXPECT_EQ(std::get<double>(turned.metadata_map().at("gain")), 2.0);
        EXPECT_EQ(words_in(turned, side.stream), Words({1, 4, 2, 5, 3, 6}));
        const Frame list = must(receiver.receive(kPatience, side.stream));
        EXPECT_EQ(list.array_name(0), kDefaultArray);
        EXPECT_EQ(words_in(list, side.stream), Words({1, 2, 3, 4, 5, 6}));
      });
}

TEST_P(ChannelContent, OwnBuffersServeAsSlots) {
  constexpr std::size_t kFrames = 10;
  run(
      [&](Side& side) {
        const Buffer<std::byte> whole(Location(device()).with_sharing(), 4096);
        std::vector<Buffer<std::byte>> own;
        std::vector<Buffer<std::byte>> offered;
        for (std::size_t i = 1; i <= 3; ++i) {
          own.push_back(whole.slice(1024 * i, 1024));
          offered.push_back(own.back().share());
        }
        Sender sender(kChannel, std::move(offered), side.with_cluster({}));
        ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
        for (std::size_t i = 0; i < kFrames; ++i) {
          Loan<std::uint32_t> loan = must(sender.loan<std::uint32_t>(100, kPatience));
          const Words words = words_of(i);
          copy(host_view(words).bytes(), own.at(loan.slot()).view().slice(0, 400), side.stream);
          sender.publish(std::move(loan), side.stream);
          sender.flush();
        }
        EXPECT_EQ(sender.stats().slots, 3U);
      },
      [&](Side& side) {
        Receiver receiver = side.receiver();
        for (std::size_t i = 0; i < kFrames; ++i) expect_words(receiver, i, side.stream);
      });
}

TEST_P(ChannelContent, ACopyCanBeRefused) {
  run(
      [&](Side& side) {
        Sender sender(kChannel, device(), side.with_cluster({.max_frame_bytes = kSlotBytes}));
        side.meet();
        send_words(sender, words_of(0), side.stream);
        side.meet();
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.allow_copy = false});
        side.meet();
        if (side.remote()) {
          EXPECT_THAT([&] { return receiver.receive(kPatience); }, throws<Unavailable>("copy"));
        } else {
          expect_words(receiver, 0, side.stream);
        }
        side.meet();
      });
}

CISTERN_ON_EVERY_DEVICE(ChannelContent);

}  // namespace
}  // namespace cistern::test
