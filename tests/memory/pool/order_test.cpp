// The stream-order contract: a released block reaches no other user before its queued work has run.

#include <future>
#include <random>

#include "cistern/core/counters.hpp"
#include "support/backends.hpp"
#include "support/gate.hpp"

namespace cistern::test {
namespace {

using GatedPools = EveryBackend;
using SharedPools = EveryBackend;

const Memory* memory_of(const Buffer<int>& buffer) { return buffer.allocation().memory(); }

TEST_P(GatedPools, AnotherStreamWaitsForTheBlocksLastUser) {
  const Stream other(device());
  Buffer<int> buffer = pool().allocate<int>(100, stream());
  const Memory* memory = memory_of(buffer);
  Gate gate(stream());
  buffer = {};

  const Counters before = counters();
  EXPECT_EQ(memory_of(pool().allocate<int>(100, other)), memory);
  EXPECT_EQ(counters(), before);
  EXPECT_FALSE(other.done());
}

TEST_P(GatedPools, TheHostGetsOnlyIdleBlocks) {
  const Stream other(device());
  Buffer<int> idle = pool().allocate<int>(100);
  Buffer<int> busy = pool().allocate<int>(100, other);
  const Memory* idle_memory = memory_of(idle);
  const Memory* busy_memory = memory_of(busy);
  Gate gate(stream());
  busy.used_on(stream());
  idle = {};
  busy = {};  // The newest, and so the first choice if it were free.

  idle = pool().allocate<int>(100);
  EXPECT_EQ(memory_of(idle), idle_memory);
  gate.open();
  stream().wait();
  other.wait();
  EXPECT_EQ(memory_of(pool().allocate<int>(100)), busy_memory);
}

TEST_P(GatedPools, TheInlineStreamIsNeverMadeToWait) {
  Pool host(Device::cpu());
  Buffer<int> busy = host.allocate<int>(100, stream());
  const Memory* memory = memory_of(busy);
  const Gate gate(stream());
  busy = {};
  EXPECT_NE(memory_of(host.allocate<int>(100, inline_stream())), memory);
}

TEST_P(GatedPools, StayWarmOnAStreamThatIsNeverIdle) {
  Pool staging(Location::host());
  std::optional<Gate> previous_gate;
  std::optional<Event> previous_frame;
  for (int frame = 0; frame < 60; ++frame) {
    Gate gate(stream());
    staging.allocate<int>(100).used_on(stream());
    const Event end = stream().mark();
    previous_gate = std::move(gate);  // Opens the last frame's.
    if (previous_frame) previous_frame->wait();
    previous_frame = end;
  }
  EXPECT_LE(staging.stats().upstream_allocations, 3U);
}

/// Passes marked bytes through blocks that are released at once, and says whether all arrived.
bool churn(Pool& pool, unsigned seed) {
  constexpr std::size_t kRounds = 300;
  std::mt19937 random(seed);
  const std::array<Stream, 2> streams = {Stream(pool.device()), Stream(pool.device())};
  Buffer<std::byte> seen = pool.staging().allocate<std::byte>(kRounds);
  std::vector<std::byte> marks;
  for (std::size_t round = 0; round < kRounds; ++round) {
    const StreamRef& stream = streams[random() % 2];
    Buffer<std::byte> block = pool.allocate<std::byte>(1 << (16 + random() % 3), stream);
    fill(block, marks.emplace_back(static_cast<std::byte>(random())), stream);
    copy(block.view().slice(0, 1), seen.view().slice(round, 1), stream);
  }
  for (const Stream& stream : streams) stream.wait();
  return std::ranges::equal(seen.span(), marks);
}

TEST_P(SharedPools, NeverMixTheDataOfThreadsAndStreams) {
  std::vector<std::future<bool>> threads(3);
  for (unsigned seed = 0; seed < threads.size(); ++seed) {
    threads[seed] = std::async(std::launch::async, churn, std::ref(pool()), seed);
  }
  for (std::future<bool>& intact : threads) EXPECT_TRUE(intact.get());
  EXPECT_GT(pool().stats().reuses, 800U);
}

CISTERN_ON_EVERY_DEVICE(GatedPools);
CISTERN_ON_EVERY_DEVICE(SharedPools);

}  // namespace
}  // namespace cistern::test
