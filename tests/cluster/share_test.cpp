#include <filesystem>

#include "cluster/job.hpp"
#include "support/memory_kinds.hpp"

namespace cistern::test {
namespace {

TEST(LoneCluster, SharesWithItself) {
  const Allocation memory(Location::host().with_sharing(), 1000);
  write_pattern(memory, 3);
  EXPECT_TRUE(holds_pattern(import_memory(Cluster::world().share(memory, 0).value()), 3));
}

// On the hosts "aaba".
using Sharing = EveryBackend;
CISTERN_IN_JOB(Sharing, DeviceKind::Cpu, DeviceKind::Cuda, DeviceKind::Vulkan);

TEST_P(Sharing, GivesTheSameMemoryToTheRanksOfOneHost) {
  const Cluster world = Cluster::world();
  Allocation memory;
  if (world.rank() == 1) {
    memory = Allocation(Location(device()).with_sharing(), 1 << 20);
    write_pattern(memory, 1);
  }
  const std::optional<ExportedMemory> exported = world.share(memory, 1);
  ASSERT_EQ(exported.has_value(), world.rank() != 2);
  if (exported && world.rank() != 1) {
    memory = import_memory(*exported);
    EXPECT_TRUE(holds_pattern(memory, 1));
  }
  world.barrier();
  if (world.rank() == 3) write_pattern(memory, 2);
  world.barrier();
  EXPECT_TRUE(!memory || holds_pattern(memory, 2));
  for (const auto& entry :
       std::filesystem::directory_iterator(std::getenv("CISTERN_RUNTIME_DIR"))) {
    EXPECT_THAT(entry.path().filename(), Not(testing::StartsWith("cistern-share")));
  }
}

TEST_P(Sharing, FailsOnEveryRankWithTheOwnersReason) {
  const Cluster world = Cluster::world();
  const Allocation memory(device(), 256);
  if (world.rank() == 0) {
    EXPECT_THAT([&] { world.share(memory, 0); }, throws<Error>("export"));
  } else {
    EXPECT_THAT([&] { world.share(memory, 0); }, throws<IoError>("rank 0 failed: export"));
  }
}

using ProcessesShare = WithMpiOnEveryBackend;
CISTERN_ON_EVERY_DEVICE(ProcessesShare);

TEST_P(ProcessesShare, WithinAHost) { expect_passes({"aaba", on_backend("Sharing")}); }

}  // namespace
}  // namespace cistern::test
