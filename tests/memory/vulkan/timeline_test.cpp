#include <future>

#include "cistern/core/counters.hpp"
#include "cistern/core/recording.hpp"
#include "cistern/memory/sharing.hpp"
#include "cistern/memory/transfer.hpp"
#include "fixture.hpp"
#include "support/gate.hpp"

namespace cistern::test {
namespace {

using namespace std::chrono_literals;
using HostTimelines = EveryBackend;
using GatedTimelines = WithTimeline;

TEST_P(HostTimelines, StartAtTheirValueAndOnlyGrow) {
  const Timeline timeline(device(), 5);
  EXPECT_EQ(timeline.device(), device());
  EXPECT_THAT([&] { timeline.signal(5); }, throws<InvalidArgument>("is at 5"));
  EXPECT_THAT([&] { timeline.signal(4, stream()); }, throws<InvalidArgument>("is at 5"));
  timeline.signal(std::uint64_t{1} << 40);
  EXPECT_EQ(timeline.value(), std::uint64_t{1} << 40);
}

TEST_P(HostTimelines, TimeOutOrSeeAnotherThreadSignal) {
  const Timeline timeline(device());
  for (const auto timeout : {-1ms, 0ms, 2ms}) EXPECT_FALSE(timeline.wait(1, timeout));
  const auto signaller = std::async(std::launch::async, [timeline] { timeline.signal(3); });
  EXPECT_TRUE(timeline.wait(3, std::chrono::hours::max()));
  timeline.wait(3);
  EXPECT_TRUE(timeline.wait(2, 0ms));
}

TEST_P(HostTimelines, BlockTheInlineStream) {
  const Timeline timeline(device());
  const auto signaller =
      std::async(std::launch::async, [timeline] { timeline.signal(1, inline_stream()); });
  const Counters before = counters();
  timeline.wait(1, inline_stream());
  EXPECT_EQ(timeline.value(), 1U);
  EXPECT_EQ((counters() - before).host_waits, 1U);
}

TEST_P(HostTimelines, AreOfVulkanDevicesOnly) {
  EXPECT_THAT([] { Timeline{Device::cpu()}; }, throws<InvalidArgument>("not a Vulkan device"));
}

TEST_P(GatedTimelines, HoldAStreamUntilTheHostSignals) {
  timeline().wait(2, stream());
  timeline().signal(3, stream());
  timeline().signal(1);
  EXPECT_FALSE(timeline().wait(3, 5ms));
  EXPECT_FALSE(stream().done());
  timeline().signal(2);
  stream().wait();
  EXPECT_EQ(timeline().value(), 3U);
}

TEST_P(GatedTimelines, OrderWorkWithAVulkanStreamWithoutTheHost) {
  constexpr int kRounds = 20;
  const Stream vulkan(timeline().device());
  const Location where = on_gpu() ? vulkan.device() : Location::staging_for(vulkan.device());
  Buffer<int> theirs(shares_memory(vulkan.device()) ? where.with_sharing() : where,
                     2 * kRounds + 1);
  Buffer<int> ours =
      device().kind() == DeviceKind::Cuda
          ? Buffer<int>(import_memory(export_memory(theirs.allocation()), device()), theirs.size())
          : theirs.share();
  std::vector<int> start(theirs.size());
  start[0] = 7;
  upload(start, theirs, vulkan);
  copy(ours.view().slice(1, 1), ours.view().slice(2, 1), stream());  // Warms CUDA up.
  stream().wait();

  // Each step hands the value one place on. Every wait is queued before its signal has run.
  const auto step = [&](int place, Buffer<int>& places, StreamRef on) {
    timeline().wait(place + 1, on);
    copy(places.view().slice(place, 1), places.view().slice(place + 1, 1), on);
    timeline().signal(place + 2, on);
  };
  const Counters before = counters();
  for (int round = 0; round < kRounds; ++round) step(2 * round + 1, ours, stream());
  for (int round = 0; round < kRounds; ++round) step(2 * round, theirs, vulkan);
  EXPECT_EQ(timeline().value(), 0U);
  timeline().signal(1);
  EXPECT_EQ(counters(), before);
  ASSERT_TRUE(timeline().wait(2 * kRounds + 1, kPatience));
  EXPECT_THAT(download(theirs, vulkan), testing::Each(7));
}

TEST_P(GatedTimelines, AreAdvancedInPlaceOfAFailedSignaller) {
  for (const std::uint64_t step : {1, 5}) {
    timeline().wait(step, stream());
    timeline().signal(step + 1, stream());
  }
  timeline().wait(9, stream());
  timeline().advance_to(9);
  stream().wait();
  timeline().advance_to(3);
  EXPECT_EQ(timeline().value(), 9U);
}

TEST_P(GatedTimelines, RefuseSignalsThatCannotRunInOrder) {
  timeline().wait(1, stream());
  timeline().signal(5, stream());
  const Stream other(timeline().device());
  EXPECT_THAT([&] { timeline().signal(4, stream()); }, throws<InvalidArgument>("cannot follow"));
  EXPECT_THAT([&] { timeline().signal(5, other); }, throws<InvalidArgument>("cannot follow"));
  EXPECT_THAT([&] { timeline().signal(6); }, throws<InvalidArgument>("would overtake"));
  timeline().signal(1, other);
  stream().wait();
  timeline().signal(6);
  EXPECT_EQ(timeline().value(), 6U);
}

TEST_P(GatedTimelines, FaultTheStreamWhoseSignalComesTooLate) {
  const Stream late(on_gpu() ? timeline().device() : device());
  Gate gate(late);
  timeline().signal(3, late);
  timeline().signal(5, stream());
  stream().wait();
  gate.open();
  EXPECT_THAT([&] { late.wait(); }, throws<InvalidArgument>("cannot be set to 3"));
  timeline().signal(6, late);
  late.wait();
  EXPECT_EQ(timeline().value(), 6U);
}

TEST_P(GatedTimelines, OutliveTheirLastCopyWhileWorkIsQueued) {
  const Stream signaller(timeline().device());
  std::optional<Timeline> brief(timeline().device());
  brief->wait(1, stream());
  timeline().signal(1, stream());
  Gate gate(signaller);
  brief->signal(1, signaller);
  const auto release = std::async(std::launch::async, [&] { brief.reset(); });
  if (device().kind() != DeviceKind::Cuda) release.wait();
  EXPECT_FALSE(timeline().wait(1, 5ms));
  gate.open();
  EXPECT_TRUE(timeline().wait(1, kPatience));
}

TEST_P(GatedTimelines, KeepThePoolFromTyingTheSignallerToTheWaiter) {
  const Stream signaller(device());
  Pool fresh(device());
  Buffer<int> used = fresh.allocate<int>(100, stream());
  timeline().wait(1, stream());
  used = {};
  used = fresh.allocate<int>(100, signaller);
  timeline().signal(1, signaller);
  EXPECT_TRUE(timeline().wait(1, kPatience));
  EXPECT_EQ(fresh.stats().upstream_allocations, 2U);
}

TEST_P(GatedTimelines, CannotBeRecorded) {
  EXPECT_THAT([&] { std::ignore = record(stream(), [&] { timeline().wait(1, stream()); }); },
              throws<InvalidState>("cannot be recorded"));
  EXPECT_THAT([&] { std::ignore = record(stream(), [&] { timeline().signal(1, stream()); }); },
              throws<InvalidState>("cannot be recorded"));
  timeline().signal(1);
  EXPECT_EQ(timeline().value(), 1U);
}

CISTERN_ON_VULKAN(HostTimelines);
CISTERN_ON_EVERY_DEVICE(GatedTimelines);

}  // namespace
}  // namespace cistern::test
