#include "cistern/memory/pool.hpp"

#include "cistern/core/counters.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

using Pools = EveryBackend;

TEST_P(Pools, ReuseOnTheSameStreamCostsNothing) {
  const void* first = pool().allocate<float>(1000, stream()).data();
  const Counters before = counters();
  EXPECT_EQ(pool().allocate<float>(900, stream()).data(), first);
  EXPECT_EQ(counters(), before);
  EXPECT_EQ(pool().stats().upstream_allocations, 1U);
  EXPECT_EQ(pool().stats().reuses, 1U);
}

TEST_P(Pools, WasteAnEighthAtMostOnLargeBlocks) {
  constexpr std::size_t kBytes = (16 << 20) + 1;
  const Buffer<std::byte> buffer = pool().allocate<std::byte>(kBytes);
  EXPECT_GE(pool().stats().used_bytes, kBytes);
  EXPECT_LE(pool().stats().used_bytes, kBytes + kBytes / 8);
}

TEST_P(Pools, GiveBackTheirCacheBeforeRefusing) {
  Pool limited(device(), {.limit_bytes = 4096});
  limited.allocate<std::byte>(2048, stream());
  const Buffer<std::byte> whole = limited.allocate<std::byte>(4096, stream());
  EXPECT_EQ(limited.stats().cached_bytes, 0U);
  EXPECT_THAT([&] { limited.allocate<std::byte>(1); }, throws<OutOfMemory>("limit of 4096"));
}

TEST_P(Pools, SurviveARequestThatNoMachineCanMeet) {
  EXPECT_THAT([&] { pool().allocate<std::byte>(std::size_t{1} << 60); },
              throws<OutOfMemory>("has no room"));
  EXPECT_EQ(pool().stats().used_bytes, 0U);
  EXPECT_THAT(to_host(to_device<int>({1})), testing::ElementsAre(1));
}

TEST_P(Pools, TrimKeepsWhatIsInUse) {
  const Buffer<int> held = to_device<int>({8});
  pool().allocate<int>(5000, stream());
  pool().trim();
  EXPECT_EQ(pool().stats().cached_bytes, 0U);
  EXPECT_THAT(to_host(held), testing::ElementsAre(8));
}

TEST_P(Pools, AreKeptAliveByTheirBuffers) {
  Buffer<int> orphan = Pool(device()).allocate<int>(1, stream());
  fill(orphan.view().bytes(), std::byte{0}, stream());
  EXPECT_THAT(to_host(orphan), testing::ElementsAre(0));
}

TEST_P(Pools, HaveOneStagingSibling) {
  const Buffer<int> staged = pool().staging().allocate<int>(1);
  EXPECT_EQ(staged.location(), Location::staging_for(device()));
  EXPECT_EQ(pool().share().staging().stats().upstream_allocations, 1U);
}

CISTERN_ON_EVERY_BACKEND(Pools);

}  // namespace
}  // namespace cistern::test
