#include <algorithm>
#include <future>

#include "cistern/core/counters.hpp"
#include "cistern/core/recording.hpp"
#include "fixture.hpp"
#include "support/gate.hpp"
#include "support/memory_kinds.hpp"

namespace cistern::test {
namespace {

using VulkanMemory = EveryBackend;
using GatedVulkanStreams = EveryBackend;
using testing::Each;

std::vector<Location> every_location(Device device) {
  std::vector<Location> locations;
  for (const HostAccess access : kAccesses) {
    locations.push_back(Location(device).with_host_access(access));
    if (shares_memory(device)) locations.push_back(locations.back().with_sharing());
  }
  return locations;
}

TEST_P(VulkanMemory, HasAnAlignedAddressOnlyWithHostAccess) {
  std::vector<Allocation> held;  // So that a driver that packs small ones cannot start afresh.
  for (const Location& location : every_location(device())) {
    for (const std::size_t size_bytes : {1, 1, 65, 300, 4097, 1 << 20}) {
      const Allocation& memory = held.emplace_back(location, size_bytes);
      EXPECT_EQ(memory.location(), location);
      EXPECT_EQ(memory.size_bytes(), size_bytes);
      EXPECT_EQ(memory.data() != nullptr, location.host_access != HostAccess::None);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory.data()) % 256, 0U);
    }
  }
}

TEST_P(VulkanMemory, IsSeenInPlaceByHostAndDevice) {
  for (const Location& location : every_location(device())) {
    if (location.host_access == HostAccess::None) continue;
    Buffer<int> mapped(location, 1000);
    Buffer<int> local(device(), 1000);
    std::ranges::copy(ramp(1000), mapped.data());
    copy(mapped.view(), local.view(), stream());
    copy(local.view().slice(1, 999), mapped.view().slice(0, 999), stream());
    stream().wait();
    EXPECT_THAT(mapped.span().first(999), testing::ElementsAreArray(ramp(999, 1))) << location;
  }
}

TEST_P(VulkanMemory, IsFilledAtEveryOffsetAndLength) {
  const Location staging = Location::staging_for(device());
  Buffer<std::byte> bytes(shares_memory(device()) ? staging.with_sharing() : staging, 19);
  std::uint8_t value = 0;
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    for (std::size_t length = 1; offset + length <= bytes.size(); ++length) {
      std::ranges::fill(bytes.span(), std::byte{0});
      std::vector<std::byte> expected(bytes.size());
      std::fill_n(&expected[offset], length, std::byte{--value});
      fill(bytes.view().slice(offset, length), std::byte{value}, stream());
      stream().wait();
      ASSERT_THAT(bytes.span(), testing::ElementsAreArray(expected)) << offset << '+' << length;
    }
  }
}

TEST_P(VulkanMemory, TellsWhatItHasWhenThatIsTooLittle) {
  for (const Location& location : every_location(device())) {
    for (const std::size_t size_bytes : {std::size_t{1} << 41, (std::size_t{1} << 63) - 1}) {
      const auto error = caught<GpuOutOfMemory>([&] { Allocation(location, size_bytes); });
      EXPECT_EQ(error.device, device());
      EXPECT_EQ(error.requested_bytes, size_bytes);
      EXPECT_GT(error.available_bytes, 0U);
      EXPECT_LT(error.available_bytes, size_bytes);
    }
  }
}

TEST_P(VulkanMemory, RefusesAKindThatHasNoBuffer) {
  struct Pretender final : Memory {
    void* data() const override { return nullptr; }
    std::size_t size_bytes() const override { return 8; }
    Location location() const override { return Device::vulkan(); }
  };
  Buffer<std::byte> bytes(Allocation(std::make_unique<Pretender>()), 8);
  EXPECT_THAT([&] { fill(bytes.view(), std::byte{1}, stream()); },
              throws<InvalidArgument>("adopt_buffer"));
}

TEST_P(VulkanMemory, IsCopiedByManyThreadsOnStreamsOfTheirOwn) {
  const auto work = [this](int first) {
    const Stream own(device());
    Buffer<int> mapped(Location::staging_for(device()), 64);
    Buffer<int> local(device(), 64);
    std::ranges::fill(mapped.span(), first);
    for (int round = 0; round < 20; ++round) {
      copy(mapped.view(), local.view(), own);
      own.submit([values = mapped.span()] { std::ranges::fill(values, -1); });
      copy(local.view(), mapped.view(), own);
      own.submit([values = mapped.span()] {
        for (int& value : values) ++value;
      });
    }
    own.wait();
    EXPECT_THAT(mapped.span(), Each(first + 20));
  };
  std::vector<std::future<void>> threads(10);
  int first = 0;
  for (auto& thread : threads) thread = std::async(std::launch::async, work, first += 100);
  for (auto& thread : threads) thread.get();
}

TEST_P(GatedVulkanStreams, QueueCopiesAndReplaysBehindATaskWithoutWaiting) {
  Buffer<int> from(Location::staging_for(device()), 4);
  Buffer<int> to(Location::staging_for(device()), 8);
  std::ranges::fill(to.span(), 0);
  std::optional<Recording> recording =
      record(stream(), [&] { copy(to.view().slice(0, 4), to.view().slice(4, 4), stream()); });
  Gate gate(stream());
  const Counters before = counters();
  copy(from.view(), to.view().slice(0, 4), stream());
  recording->replay(stream());
  recording.reset();
  EXPECT_EQ(counters(), before);
  std::ranges::fill(from.span(), 5);
  gate.open();
  stream().wait();
  EXPECT_THAT(to.span(), Each(5));
}

TEST_P(GatedVulkanStreams, WaitForTheCpuWithoutBlocking) {
  const Stream cpu(Device::cpu());
  Buffer<int> mapped(Location::staging_for(device()), 4);
  Buffer<int> local(device(), 4);
  Gate gate(cpu);
  fill(mapped.view().bytes(), std::byte{0xFF}, cpu);
  const Counters before = counters();
  stream().wait_for(cpu.mark());
  copy(mapped.view(), local.view(), stream());
  EXPECT_EQ((counters() - before).host_waits, 0U);
  EXPECT_FALSE(stream().done());
  gate.open();
  EXPECT_THAT(to_host(local), Each(-1));
}

// More streams than a device has queues, so that some have their own and some share one.
TEST_P(GatedVulkanStreams, ThatWaitHoldNoOtherBack) {
  const Timeline timeline(device());
  std::vector<Stream> waiters;
  for (int i = 0; i < 12; ++i) timeline.wait(1, waiters.emplace_back(device()));
  const Stream follower(device());
  for (const Stream& waiter : waiters) follower.wait_for(waiter.mark());

  const Stream last(device());
  Buffer<int> mapped(Location::staging_for(device()), 4);
  fill(mapped.view().bytes(), std::byte{0}, last);
  last.wait();
  mapped = {};
  for (const Stream& waiter : waiters) EXPECT_FALSE(waiter.done());
  EXPECT_FALSE(follower.done());
  timeline.signal(1, last);
  follower.wait();
  for (const Stream& waiter : waiters) EXPECT_TRUE(waiter.done());
}

CISTERN_ON_VULKAN(VulkanMemory);
CISTERN_ON_VULKAN(GatedVulkanStreams);

}  // namespace
}  // namespace cistern::test
