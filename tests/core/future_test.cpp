#include <future>

#include "support/backends.hpp"
#include "support/gate.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using GatedFutures = EveryBackend;

bool ready(const std::future<void>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

TEST_P(GatedFutures, CompleteAfterTheWorkAndMayBeDroppedBefore) {
  Gate gate(stream());
  int result = 0;
  stream().submit([&] { result = 7; });
  static_cast<void>(stream().future());
  std::future<void> future = stream().future();
  EXPECT_FALSE(stream().done());
  EXPECT_FALSE(ready(future));
  gate.open();
  future.get();
  EXPECT_EQ(result, 7);
}

TEST_P(GatedFutures, OutliveTheirStream) {
  std::optional<Stream> brief(device());
  Gate gate(*brief);
  const Event event = brief->mark();
  std::future<void> future = event.future();
  gate.open();
  brief.reset();
  future.get();
  EXPECT_TRUE(ready(event.future()));
}

TEST_P(GatedFutures, CarryTheFaultEvenIfAWaitThrowsItFirst) {
  Gate gate(stream());
  stream().submit([] { throw InvalidData("bad scan"); });
  const std::shared_future<void> future = stream().future();
  gate.open();
  EXPECT_THAT([&] { stream().wait(); }, throws<InvalidData>("bad scan"));
  EXPECT_THAT([&] { future.get(); }, throws<InvalidData>("bad scan"));
  EXPECT_NO_THROW(stream().future().get());
}

TEST_P(GatedFutures, AreNotHeldUpByEarlierOnes) {
  const Stream slow(Device::cpu());
  const Gate slow_gate(slow);
  const std::future<void> stuck = slow.future();
  Gate gate(stream());
  std::future<void> future = stream().future();
  gate.open();
  future.get();
  EXPECT_FALSE(ready(stuck));
}

TEST_P(GatedFutures, CostNoThreadEach) {
  Gate gate(stream());
  std::vector<std::future<void>> futures(100);
  futures.front() = stream().future();
  const std::size_t before = thread_count();
  for (std::future<void>& future : futures) future = stream().future();
  EXPECT_LE(thread_count(), before + 2);  // A driver may start its own at any time.
  gate.open();
  for (std::future<void>& future : futures) future.get();
}

CISTERN_ON_EVERY_DEVICE(GatedFutures);

TEST(FuturesDeathTest, CompleteInAForkedChild) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  const auto await_one = [] {
    const Stream stream(Device::cpu());
    Gate gate(stream);
    std::future<void> future = stream.future();
    gate.open();
    return future.wait_for(std::chrono::seconds(30)) == std::future_status::ready;
  };
  ASSERT_TRUE(await_one());
  EXPECT_EXIT(std::_Exit(await_one() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace cistern::test
