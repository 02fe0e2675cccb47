#include "cistern/memory/buffer.hpp"

#include <atomic>
#include <thread>

#include "cistern/core/counters.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

using Buffers = EveryBackend;

TEST_P(Buffers, AreAlignedAndCounted) {
  for (const Location location : {Location(device()), Location::staging_for(device())}) {
    for (const std::size_t size : {1, 1000, 5 << 20}) {
      const Counters before = counters();
      const Buffer<std::byte> buffer(location, size);
      EXPECT_EQ((counters() - before).driver_allocations, 1U);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 256, 0U);
      EXPECT_EQ(buffer.size(), size);
      EXPECT_EQ(buffer.location(), location);
    }
  }
}

TEST_P(Buffers, MayBeEmpty) {
  EXPECT_TRUE(Buffer<int>(device(), 0).empty());
  EXPECT_TRUE(to_host(to_device<int>({})).empty());
}

TEST_P(Buffers, LiveUntilTheLastHolderGoes) {
  Buffer<int> first = to_device<int>({4});
  Buffer<int> second = first.share();
  first = {};
  EXPECT_THAT(to_host(second), testing::ElementsAre(4));
  EXPECT_EQ(pool().stats().cached_bytes, 0U);
  second = {};
  EXPECT_EQ(pool().stats().used_bytes, 0U);
}

TEST_P(Buffers, GiveTheHostOnlyHostMemory) {
  Buffer<int> buffer(device(), 1);
  if (on_gpu()) {
    EXPECT_THAT([&] { buffer.span(); }, throws<InvalidArgument>("copy them to the host"));
  } else {
    EXPECT_EQ(buffer.span().data(), buffer.data());
  }
}

TEST_P(Buffers, RefuseSizesThatOverflow) {
  EXPECT_THAT([&] { Buffer<double>(device(), SIZE_MAX / 4); },
              throws<InvalidArgument>("more than a size can hold"));
}

TEST_P(Buffers, AdoptedMemoryIsDeletedOnceAfterItsLastUse) {
  int memory = 0;
  std::atomic<bool> used = false;
  std::vector<bool> used_at_deletion;
  {
    const auto deleter = [&] { used_at_deletion.push_back(used); };
    const Buffer<int> buffer(Allocation::adopt(&memory, sizeof memory, {}, deleter), 1);
    buffer.share().used_on(stream());
    stream().submit([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Lets a hasty deleter lose.
      used = true;
    });
  }
  EXPECT_THAT(used_at_deletion, testing::ElementsAre(true));
}

CISTERN_ON_EVERY_BACKEND(Buffers);

}  // namespace
}  // namespace cistern::test
