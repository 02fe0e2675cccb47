#include "cistern/memory/pool.hpp"

#include "cistern/core/counters.hpp"
#include "cistern/memory/sharing.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kMiB = 1 << 20;
constexpr std::size_t kGiB = 1 << 30;

using Pools = EveryBackend;

TEST_P(Pools, ReuseOnTheSameStreamCostsNothing) {
  Buffer<float> buffer = pool().allocate<float>(1000, stream());
  const Memory* first = buffer.allocation().memory();
  const std::uint64_t first_id = buffer.id();
  const Counters before = counters();
  buffer.release();
  buffer = pool().allocate<float>(900, stream());
  EXPECT_EQ(counters(), before);
  EXPECT_EQ(buffer.allocation().memory(), first);
  EXPECT_NE(buffer.id(), first_id);
}

TEST_P(Pools, KeepStatistics) {
  const Buffer<float> kept = pool().allocate<float>({64, 64}, stream());
  pool().allocate<std::byte>(300, stream());
  pool().allocate<std::byte>(512, stream());
  const PoolStats stats = pool().stats();
  EXPECT_EQ(stats.total_bytes, 16384U + 512);
  EXPECT_EQ(stats.used_bytes, 16384U);
  EXPECT_EQ(stats.cached_bytes, 512U);
  EXPECT_EQ(stats.peak_used_bytes, 16384U + 512);
  EXPECT_EQ(stats.buffers, 1U);
  EXPECT_EQ(stats.upstream_allocations, 2U);
  EXPECT_EQ(stats.reuses, 1U);
}

TEST_P(Pools, TrimTheLargestFirstAndKeepWhatIsInUse) {
  const Buffer<int> held = to_device<int>({8});
  for (const std::size_t size : {1024, 4096, 2048}) pool().allocate<std::byte>(size, stream());
  pool().trim(4000);
  EXPECT_EQ(pool().stats().cached_bytes, 3072U);
  pool().trim();
  EXPECT_EQ(pool().stats().cached_bytes, 0U);
  EXPECT_THAT(to_host(held), testing::ElementsAre(8));
}

TEST_P(Pools, MayEndBeforeTheirBuffers) {
  Buffer<int> orphan = Pool(device()).allocate<int>(1, stream());
  fill(orphan.view().bytes(), std::byte{0}, stream());
  EXPECT_THAT(to_host(orphan), testing::ElementsAre(0));
}

TEST_P(Pools, HaveOneStagingSibling) {
  const Buffer<int> staged = pool().staging().allocate<int>(1);
  EXPECT_EQ(staged.location(), Location::staging_for(device()));
  EXPECT_EQ(pool().share().staging().stats().upstream_allocations, 1U);
  pool().staging().allocate<int>(1000);
  pool().trim();
  EXPECT_EQ(pool().staging().stats().cached_bytes, 0U);
}

TEST_P(Pools, AreWarmForWhatWasReserved) {
  pool().reserve(1000, 2);
  const Counters before = counters();
  const std::array held = {pool().allocate<int>(250, stream()), pool().allocate<int>(250)};
  EXPECT_EQ(counters(), before);
}

TEST_P(Pools, NeverReuseWhatAnotherHolderMayStillRead) {
  if (!shares_memory(device())) GTEST_SKIP() << kSharesNothing;
  Pool shareable(Location(device()).with_sharing());
  Buffer<std::uint8_t> first = shareable.allocate<std::uint8_t>(1, stream());
  fill(first.view().bytes(), std::byte{1}, stream());
  const Buffer<std::uint8_t> imported(import_memory(export_memory(first.allocation())), 1);
  first.release();
  EXPECT_EQ(shareable.stats().total_bytes, 0U);

  Buffer<std::uint8_t> second = shareable.allocate<std::uint8_t>(1, stream());
  fill(second.view().bytes(), std::byte{2}, stream());
  EXPECT_THAT(to_host(imported), testing::ElementsAre(1));
}

CISTERN_ON_EVERY_DEVICE(Pools);

// Large host blocks cost nothing until they are touched.
std::size_t block_bytes(Pool& pool, std::size_t size) {
  return pool.allocate<std::byte>(size).allocation().size_bytes();
}

TEST(PoolBuckets, ArePowersOfTwoUpToAGibibyte) {
  Pool pool(Location::host());
  EXPECT_EQ(block_bytes(pool, 0), 256U);
  for (std::size_t power = 256; power <= kGiB; power *= 2) {
    EXPECT_EQ(block_bytes(pool, power / 2 + 1), power);
    EXPECT_EQ(block_bytes(pool, power), power);
  }
  EXPECT_EQ(block_bytes(pool, kGiB + 1), kGiB + 1);
  EXPECT_EQ(block_bytes(pool, kGiB + 2), kGiB + 2);
}

TEST(PoolBuckets, EighthsWasteAnEighthAtMost) {
  Pool pool(Location::host(), {.buckets = Buckets::Eighths});
  for (std::size_t size = kMiB; size < kGiB; size += size / 11 + 1) {
    const std::size_t given = block_bytes(pool, size);
    EXPECT_THAT(given, testing::AllOf(testing::Ge(size), testing::Le(size + size / 8)));
    const std::uint64_t reuses = pool.stats().reuses;
    EXPECT_EQ(block_bytes(pool, given), given);
    EXPECT_EQ(pool.stats().reuses, reuses + 1);
    pool.trim();
  }
}

TEST(PoolBuckets, AreNoSmallerThanTheLocationGives) {
  Pool pool(Location::host().with_huge_pages(), {.buckets = Buckets::Eighths});
  EXPECT_EQ(block_bytes(pool, 1), 2 * kMiB);
  EXPECT_EQ(block_bytes(pool, 2 * kMiB + 1), 4 * kMiB);
}

TEST(PoolBuckets, EverNewExactSizesDoNotPileUp) {
  Pool pool(Location::host());
  for (std::size_t extra = 1; extra <= 12; ++extra) block_bytes(pool, kGiB + extra);
  EXPECT_LT(pool.stats().total_bytes, 6 * kGiB);
}

}  // namespace
}  // namespace cistern::test
