#include "bandwidth/fixture.hpp"
#include "cistern/core/counters.hpp"

namespace cistern::test {
namespace {

class GatedCopies : public WithBenchmark {
 protected:
  RunOptions latched = {.samples = 2,
                        .sample_time = std::chrono::milliseconds(1),
                        .latch_timeout = std::chrono::minutes(1)};
};
CISTERN_ON_EVERY_DEVICE(GatedCopies);

TEST_P(GatedCopies, StartTogetherThoughTheyOutnumberAGpusQueues) {
  const Region from = own();
  std::vector<Copy> copies;
  const int count = GetParam() == DeviceKind::Cuda ? 40 : 4;
  copies.reserve(count);
  for (int index = 0; index < count; ++index) {
    copies.push_back(
        {index % 3 == 0 ? near() : own(), from, Direction::Write, types()[index % types().size()]});
  }
  EXPECT_THAT(benchmark().run(copies, latched), testing::Each(is_sound()));
}

TEST_P(GatedCopies, MakeMorePassesThanAQueueHolds) {
  latched.passes = GetParam() == DeviceKind::Vulkan ? 50 : 5000;
  for (const CopyType type : types()) {
    const Copy up = {own(100), near(100), Direction::Read, type};
    const Counters before = counters();
    EXPECT_THAT(benchmark().run({up}, latched)[0], is_sound());
    if (GetParam() == DeviceKind::Cuda) {
      EXPECT_GE((counters() - before).uploads, 10'000u);
    }
  }
}

TEST_P(GatedCopies, FailLoudlyAtTheTimeoutAndRunAgainAfterwards) {
  const std::vector<Copy> copies = {{own(), own(), Direction::Write, types().back()},
                                    {own(), near()}};
  EXPECT_THAT([&] { benchmark().run(copies, {.latch_timeout = {}}); },
              throws<DeviceError>("latch on " + device().name() + " was not released within 0 s"));
  EXPECT_THAT(benchmark().run(copies, latched), testing::Each(is_sound()));
}

}  // namespace
}  // namespace cistern::test
