#include <csignal>

#include "channel/behaviour/sides.hpp"
#include "cistern/core/counters.hpp"

// What only a sender and a receiver on different hosts do.

namespace cistern::test {
namespace {

using RemoteFrames = TwoSides;
CISTERN_ON_EVERY_DEVICE(RemoteFrames);

TEST_P(RemoteFrames, CrossInChunksBetweenAnyTwoLocations) {
  const std::vector<std::size_t> counts = {(17 << 18) + 1, 0, 1 << 18, 7, (3 << 18) - 1};
  const Device cpu = Device::cpu();
  std::vector<std::pair<Device, Device>> routes = {{device(), device()}};
  if (on_gpu()) routes.insert(routes.end(), {{device(), cpu}, {cpu, device()}});
  for (const auto& route : routes) {
    run(
        [&](Side& side) {
          Sender sender(kChannel, route.first, side.with_cluster({.max_frame_bytes = 18 << 20}));
          ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
          for (const std::size_t n : counts) send_words(sender, words_of(n, n), side.stream);
        },
        [&](Side& side) {
          const Counters before = counters();
          Receiver receiver(kChannel, route.second, {.cluster = Cluster::world()});
          std::size_t bytes = 0;
          for (const std::size_t n : counts) {
            const Frame frame = must(receiver.receive(kPatience));
            EXPECT_TRUE(words_in(frame, side.stream) == words_of(n, n)) << n << " words";
            EXPECT_EQ(frame.location(), Location(route.second));
            bytes += frame.bytes().size();
          }
          EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::Ended);
          EXPECT_EQ(receiver.stats().bytes_copied, bytes);
          EXPECT_EQ((counters() - before).bytes_uploaded, route.second.is_cpu() ? 0 : bytes);
        });
  }
}

TEST_P(RemoteFrames, TakeBoundedMemoryAndStopWhenTheReceiverLeaves) {
  constexpr std::size_t kBytes = 4 << 20;
  run(
      [&](Side& side) {
        Sender sender = side.sender({.max_frame_bytes = kBytes, .queue_frames = 2});
        while (sender.stats().receivers > 0) {
          sender.publish(must(sender.loan<char>(kBytes, kPatience)));
        }
        EXPECT_EQ(sender.stats().receivers_lost, 0U);
      },
      [&](Side& side) {
        std::optional receiver = side.receiver();
        for (int i = 0; i < 10; ++i) must(receiver->receive(kPatience)).release();
        receiver.reset();
        EXPECT_LE(side.pool.stats().peak_used_bytes, 3 * kBytes);
        EXPECT_EQ(side.pool.stats().buffers, 0U);
      });
}

TEST_P(RemoteFrames, ComeFromAsFewAsTwoOwnBuffers) {
  run(
      [&](Side& side) {
        std::vector<Buffer<std::byte>> slots(2);
        for (auto& slot : slots) slot = {Location(device()).with_sharing(), kSlotBytes};
        Sender sender(kChannel, std::move(slots), side.with_cluster({}));
        ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
        for (std::uint64_t i = 0; i < 10; ++i) send_words(sender, words_of(i), side.stream);
      },
      [&](Side& side) {
        Receiver receiver = side.receiver({.lag = LagPolicy::DropOldest});
        std::uint64_t last = 0;
        while (const auto frame = receiver.receive(kPatience)) {
          last = frame->sequence();
          EXPECT_EQ(words_in(*frame, side.stream), words_of(last));
        }
        EXPECT_EQ(last, 9U);
        EXPECT_EQ(receiver.stats().received + receiver.stats().dropped, 10U);
      });
}

class RemoteRefusal : public testing::Test {
 protected:
  /// The receiver throws once, and then takes a frame from a sender that has no objection.
  template <class Exception>
  void expect_refusal(SenderOptions sending, const std::function<void(Sender&)>& prepare,
                      const Pool& pool, const std::string& text) {
    sending.cluster = world_;
    if (world_.rank() == 0) {
      Sender sender(kChannel, Location::host(), sending);
      prepare(sender);
      world_.barrier();
      sender.end();
      sender = Sender(kChannel, Location::host(), {.cluster = world_});
      ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
      send_words(sender, words_of(1), inline_stream());
    } else {
      Receiver receiver(kChannel, pool, {.cluster = world_});
      EXPECT_THAT([&] { return receiver.receive(kPatience); }, throws<Exception>(text));
      world_.barrier();
      expect_words(receiver, 1, inline_stream());
    }
  }

  void TearDown() override { world_.barrier(); }

  static void nothing(Sender& /*sender*/) {}

  const Cluster world_ = Cluster::world();
  const Pool pool_{Location::host()};
};

TEST_F(RemoteRefusal, OfASenderThatForbidsCopies) {
  expect_refusal<Unavailable>({.allow_copy = false}, nothing, pool_, "which the sender forbids");
}

TEST_F(RemoteRefusal, OfTheProfileCpuShared) {
  expect_refusal<InvalidArgument>({.profile = Profile::CpuShared}, nothing, pool_,
                                  "on another host cannot map");
}

TEST_F(RemoteRefusal, OfAFrameThatThePoolHasNoRoomFor) {
  const auto send_large = [](Sender& sender) {
    ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    for (int i = 0; i < 20; ++i) sender.publish(must(sender.loan<char>(1 << 20, kPatience)));
  };
  expect_refusal<OutOfMemory>({.max_frame_bytes = 1 << 20}, send_large,
                              Pool(Location::host(), {.limit_bytes = 1 << 16}), "limit");
}

TEST_F(RemoteRefusal, OfAReceiverThatForbidsCopies) {
  if (world_.rank() == 0) {
    const Sender sender(kChannel, Location::host(), {.cluster = world_});
    world_.barrier();
    EXPECT_EQ(sender.stats().receivers, 0U);
  } else {
    Receiver receiver(kChannel, pool_, {.allow_copy = false, .cluster = world_});
    EXPECT_THAT([&] { return receiver.receive(kPatience); },
                throws<Unavailable>("which the receiver forbids"));
    EXPECT_EQ(receiver.receive(kMoment).status(), ChannelStatus::Timeout);
    world_.barrier();
  }
}

TEST_F(RemoteRefusal, OfAReceiverThatFindsNoSeat) {
  std::vector<Receiver> receivers;
  if (world_.rank() == 0) {
    const Sender sender(kChannel, Location::host(), {.cluster = world_});
    while (receivers.size() < ChannelLimits::kReceivers) receivers.emplace_back(kChannel, pool_);
    world_.barrier();
    world_.barrier();
  } else {
    world_.barrier();
    Receiver receiver(kChannel, pool_, {.cluster = world_});
    EXPECT_THAT([&] { return receiver.receive(kPatience); }, throws<InvalidState>("64 receivers"));
    world_.barrier();
  }
}

TEST(KilledRank, TakesTheJobWithIt) {
  const Cluster world = Cluster::world();
  if (world.rank() == 0) {
    Sender sender(kChannel, Location::host(), {.cluster = world});
    ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    send_words(sender, words_of(0), inline_stream());
    world.barrier();
    std::raise(SIGKILL);
  }
  Receiver receiver(kChannel, Location::host(), {.cluster = world});
  expect_words(receiver, 0, inline_stream());
  std::cout << "the receiver has a frame" << std::endl;
  world.barrier();
  const ChannelStatus status = receiver.receive(kPatience).status();
  std::cout << "the receiver goes on after " << name(status) << std::endl;
}

}  // namespace
}  // namespace cistern::test
