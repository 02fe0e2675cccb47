#include "cistern/interop/pmr.hpp"

#include <cstring>
#include <numeric>
#include <set>
#include <thread>

#include "cistern/core/allocation_errors.hpp"
#include "cistern/core/counters.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

class Pmr : public EveryBackend {
 protected:
  Location reachable() const { return Location::staging_for(device()); }
};
CISTERN_ON_EVERY_DEVICE(Pmr);

TEST_P(Pmr, AVectorLivesInThePoolAndGivesItsBlockBack) {
  const Pool staging = pool().staging();
  PmrResource resource(staging);
  EXPECT_EQ(resource.location(), reachable());
  {
    std::pmr::vector<int> values(1000, &resource);
    std::iota(values.begin(), values.end(), 0);
    EXPECT_EQ(staging.stats().used_bytes, 4096U);

    Buffer<int> resident = pool().allocate<int>(values.size(), stream());
    copy(host_view(values), resident.view(), stream());
    EXPECT_THAT(to_host(resident), testing::ElementsAreArray(values));
  }
  EXPECT_EQ(staging.stats().buffers, 0U);
}

TEST_P(Pmr, AWarmContainerTakesNothingFromTheDriver) {
  PmrResource resource(pool().staging());
  const auto grow = [&] {
    std::pmr::vector<int> values(&resource);
    while (values.size() < 5000) values.push_back(1);
  };
  const Counters cold = counters();
  grow();
  const Counters warm = counters();
  grow();
  EXPECT_GT((warm - cold).driver_allocations, 0U);
  EXPECT_EQ(counters() - warm, Counters{});
}

TEST_P(Pmr, GivesEveryAlignment) {
  Pool checked(reachable(), {.checking = true});
  PmrResource resource(checked);
  for (std::size_t alignment = 1; alignment <= 1 << 20; alignment *= 2) {
    for (const std::size_t size_bytes : {0, 1, 256, 4097}) {
      void* address = resource.allocate(size_bytes, alignment);
      // Through a volatile, since the compiler takes the alignment for granted.
      const volatile auto number = reinterpret_cast<std::uintptr_t>(address);
      EXPECT_EQ(number % alignment, 0U) << size_bytes << " bytes at " << alignment;
      EXPECT_GE(checked.stats().used_bytes + 256, size_bytes + alignment);
      std::memset(address, 1, size_bytes);
      resource.deallocate(address, size_bytes, alignment);
    }
  }
  EXPECT_EQ(checked.stats().buffers, 0U);
}

TEST_P(Pmr, EmptyAllocationsHaveAddressesOfTheirOwn) {
  PmrResource resource(pool().staging());
  std::set<void*> addresses;
  for (int i = 0; i < 20; ++i) addresses.insert(resource.allocate(0, 512));
  EXPECT_EQ(addresses.size(), 20U);
}

TEST_P(Pmr, AFullPoolThrowsBadAllocWithItsOwnErrorInside) {
  PmrResource resource(Pool(reachable(), {.limit_bytes = 1 << 16}));
  try {
    static_cast<void>(resource.allocate(1 << 17));
    FAIL() << "the limit was passed";
  } catch (const std::bad_alloc& error) {
    EXPECT_THAT([&] { std::rethrow_if_nested(error); }, throws<PoolLimitExceeded>(error.what()));
  }
  EXPECT_NO_THROW(resource.deallocate(resource.allocate(1 << 16), 1 << 16));
}

TEST_P(Pmr, ASizeThatOverflowsWithItsPaddingThrowsBadAlloc) {
  PmrResource resource(pool().staging());
  for (const volatile std::size_t size_bytes : {SIZE_MAX, SIZE_MAX / 2}) {
    EXPECT_THROW(static_cast<void>(resource.allocate(size_bytes, 4096)), std::bad_alloc);
  }
}

TEST_P(Pmr, TakesOnlyAPoolThatTheHostCanReach) {
  const auto adapt = [&] { const PmrResource resource(pool()); };
  if (on_gpu()) {
    EXPECT_THAT(adapt, throws<InvalidArgument>("pass the pool's staging()"));
  } else {
    EXPECT_NO_THROW(adapt());
  }
}

TEST_P(Pmr, EqualsOnlyItselfAndReleasesTheRestAtItsEnd) {
  const Pool staging = pool().staging();
  {
    PmrResource first(staging);
    const PmrResource second(staging);
    EXPECT_TRUE(first.is_equal(first));
    EXPECT_FALSE(first.is_equal(second));
    static_cast<void>(first.allocate(100));
    EXPECT_EQ(staging.stats().buffers, 1U);
  }
  EXPECT_EQ(staging.stats().buffers, 0U);
}

TEST_P(Pmr, ServesThreadsAtOnce) {
  const Pool staging = pool().staging();
  PmrResource resource(staging);
  std::vector<std::jthread> threads;
  for (int id = 1; id <= 4; ++id) {
    threads.emplace_back([&resource, id] {
      for (int round = 0; round < 200; ++round) {
        const std::pmr::vector<int> values(100, id, &resource);
        std::this_thread::yield();
        ASSERT_EQ(std::accumulate(values.begin(), values.end(), 0), 100 * id);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(staging.stats().buffers, 0U);
}

}  // namespace
}  // namespace cistern::test
