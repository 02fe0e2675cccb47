#include <sys/mman.h>

#include <thread>

#include "cistern/core/counters.hpp"
#include "cistern/core/native_handle.hpp"
#include "cluster/job.hpp"
#include "support/memory_kinds.hpp"

namespace cistern::test {
namespace {

class Transfers : public EveryBackend {
 protected:
  /// From rank 0 to rank 1, which checks every byte.
  void cross(const Location& from, const Location& to, std::size_t size_bytes) {
    SCOPED_TRACE(testing::Message() << size_bytes << " bytes from " << from << " to " << to);
    const auto seed = static_cast<std::uint8_t>(size_bytes);
    Buffer<std::byte> bytes(world_.rank() == 0 ? from : to, size_bytes);
    if (world_.rank() == 0) {
      write_pattern(bytes.allocation(), seed);
      world_.send(bytes.view(), 1, stream());
    } else {
      world_.receive(bytes.view(), 0, stream());
      EXPECT_TRUE(holds_pattern(bytes.allocation(), seed));
    }
  }

  const Cluster world_ = Cluster::world();
};
CISTERN_IN_JOB(Transfers, DeviceKind::Cpu, DeviceKind::Cuda, DeviceKind::Vulkan);

TEST_P(Transfers, BringEveryByte) {
  for (const std::size_t size_bytes : {1, 1 << 20, (5 << 20) + 3}) {
    cross(device(), device(), size_bytes);
    cross(device(), Location::host(), size_bytes);
    cross(Location::host(), Location::staging_for(device()), size_bytes);
  }
  cross(device(), device(), (16 << 20) + 1);
}

TEST_P(Transfers, MayBeEmpty) {
  const View<int> nothing;
  world_.rank() == 0 ? world_.send(nothing, 1, stream()) : world_.receive(nothing, 0, stream());
  cross(device(), device(), 100);
}

TEST_P(Transfers, FollowTheWorkOnTheStream) {
  Buffer<std::byte> bytes(device(), 3 << 20);
  stream().submit([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  fill(bytes.view(), static_cast<std::byte>(world_.rank() + 1), stream());
  if (world_.rank() == 0) return world_.send(bytes.view(), 1, stream());
  world_.receive(bytes.view(), 0, stream());
  EXPECT_TRUE(to_host(bytes) == std::vector(bytes.size(), std::byte{1}));
}

TEST_P(Transfers, StageInChunksAndAllocateNothingWhenWarm) {
  Buffer<std::byte> bytes(device(), 8 << 20);
  fill(bytes.view(), std::byte{1}, stream());
  const auto transfer = [&] {
    world_.rank() == 0 ? world_.send(bytes.view(), 1, stream())
                       : world_.receive(bytes.view(), 0, stream());
  };
  transfer();
  const Counters before = counters();
  transfer();
  const Counters cost = counters() - before;
  EXPECT_EQ(cost.driver_allocations, 0u);
  EXPECT_EQ(cost.bytes_uploaded + cost.bytes_downloaded, on_gpu() ? bytes.size() : 0);
  EXPECT_EQ(cost.uploads + cost.downloads, on_gpu() ? 8u : 0u);
}

TEST_P(Transfers, RunBothWaysAtOnceAndApartByTag) {
  const int peer = 1 - world_.rank();
  std::vector<std::jthread> threads;
  for (const int tag : {0, Cluster::kMaxTag}) {
    for (const int sender : {0, 1}) {
      threads.emplace_back([=, this] {
        const Stream own(device());
        const auto seed = static_cast<std::uint8_t>(tag + sender * 16);
        Buffer<std::byte> bytes(device(), (2 << 20) + 1);
        if (sender == peer) {
          world_.receive(bytes.view(), peer, tag, own);
          EXPECT_TRUE(holds_pattern(bytes.allocation(), seed));
        } else {
          write_pattern(bytes.allocation(), seed);
          world_.send(bytes.view(), peer, tag, own);
        }
      });
    }
  }
}

TEST_P(Transfers, AreRefusedOnBothRanksIfSizesDiffer) {
  Buffer<int> values(device(), 10 + world_.rank());
  if (world_.rank() == 0) {
    EXPECT_THAT([&] { world_.send(values.view(), 1, stream()); },
                throws<InvalidArgument>("40 bytes, that of rank 1 has 44"));
  } else {
    EXPECT_THAT([&] { world_.receive(values.view(), 0, stream()); },
                throws<InvalidArgument>("44 bytes, that of rank 0 has 40"));
  }
  cross(device(), device(), 100);
}

TEST_P(Transfers, CheckTheirArguments) {
  Buffer<int> values(device(), 10);
  const int peer = 1 - world_.rank();
  EXPECT_THAT([&] { world_.send(values.view(), 2, stream()); }, throws<InvalidArgument>("rank 2"));
  EXPECT_THAT([&] { world_.send(values.view(), peer, -1, stream()); },
              throws<InvalidArgument>("no tag -1"));
  if (!on_gpu()) return;
  EXPECT_THAT([&] { world_.receive(values.view(), peer, inline_stream()); },
              throws<InvalidArgument>("use a stream of " + device().name()));
}

using Past2GiB = Transfers;
CISTERN_IN_JOB(Past2GiB, DeviceKind::Cpu);

/// The sender's pages stay untouched, and the receiver maps the same few over and over.
TEST_P(Past2GiB, Crosses) {
  constexpr std::size_t kTile = 32 << 20;
  constexpr std::size_t kSize = (std::size_t{2} << 30) + 4096;
  constexpr std::size_t kMapped = kSize / kTile * kTile + kTile;
  constexpr int kAccess = PROT_READ | PROT_WRITE;
  auto* data = static_cast<char*>(
      mmap(nullptr, kMapped, kAccess, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  ASSERT_NE(data, MAP_FAILED);
  const View<char> bytes(data, kSize, Location::host());
  if (world_.rank() == 0) {
    madvise(data, kMapped, MADV_HUGEPAGE);
    data[0] = 'a';
    data[kSize - 1] = 'z';
    world_.send(bytes, 1, stream());
  } else {
    const NativeHandle tile(memfd_create("tile", 0));
    const int file = static_cast<int>(tile.get());
    ASSERT_EQ(ftruncate(file, kTile), 0);
    for (std::size_t at = kTile; at + kTile < kMapped; at += kTile) {
      ASSERT_NE(mmap(data + at, kTile, kAccess, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0),
                MAP_FAILED);
    }
    world_.receive(bytes, 0, stream());
    EXPECT_EQ(data[0], 'a');
    EXPECT_EQ(data[kSize - 1], 'z');
  }
  munmap(data, kMapped);
}

using ProcessesTransfer = WithMpiOnEveryBackend;
CISTERN_ON_EVERY_DEVICE(ProcessesTransfer);

TEST_P(ProcessesTransfer, OverSharedMemory) {
  expect_passes({"ab", on_backend("Transfers") + ':' + on_backend("Past2GiB")});
}
TEST_P(ProcessesTransfer, OverTcp) { expect_passes({"ab", on_backend("Transfers"), Wire::Tcp}); }

}  // namespace
}  // namespace cistern::test
