#include <algorithm>

#include "support/child_process.hpp"
#include "support/memory_kinds.hpp"
#include "support/process_usage.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kSharedBytes = (3 << 20) + 5;

using ProcessesSharing = EveryKind;

const Role kImporter("importer", [](Peer& parent) {
  const Location location = parent.hear<MemoryKind>().import_location();
  const Allocation memory = import_memory(parent.receive(), location);
  EXPECT_TRUE(holds_pattern(memory, 1));
  write_pattern(memory, 2);
  parent.send(export_memory(memory));
});

TEST_P(ProcessesSharing, SeeEachOthersWrites) {
  const Allocation memory(location(), kSharedBytes);
  write_pattern(memory, 1);
  ChildProcess child(kImporter);
  child.tell(GetParam());
  child.send(export_memory(memory));
  EXPECT_EQ(child.wait(), 0);
  EXPECT_TRUE(holds_pattern(memory, 2));
}

TEST_P(ProcessesSharing, HoldMemoryInAMessageAlone) {
  ChildProcess child(kImporter);
  {
    const Allocation memory(location(), kSharedBytes);
    write_pattern(memory, 1);
    child.send(export_memory(memory));
  }
  child.tell(GetParam());
  EXPECT_EQ(child.wait(), 0);
  EXPECT_TRUE(holds_pattern(import_memory(child.receive()), 2));
}

const Role kExporter("exporter", [](Peer& parent) {
  const Allocation memory(parent.hear<MemoryKind>().location(), kSharedBytes);
  write_pattern(memory, 3);
  parent.send(export_memory(memory));
  parent.hear();
});

TEST_P(ProcessesSharing, KeepTheMemoryOfAKilledExporter) {
  ChildProcess child(kExporter);
  child.tell(GetParam());
  const ExportedMemory exported = child.receive();
  const Allocation before = import_memory(exported, GetParam().import_location());
  child.kill();
  ASSERT_EQ(child.wait(), kKilled);

  EXPECT_TRUE(holds_pattern(before, 3));
  write_pattern(import_memory(exported), 4);
  EXPECT_TRUE(holds_pattern(before, 4));
}

/// Each cycle passes a handle through a socket and maps it, and every hundredth has new memory.
void cycle(const MemoryKind& kind, int cycles) {
  auto [sender, receiver] = HandleSocket::pair();
  const Location location = kind.import_location();
  Allocation memory;
  Allocation imported;
  for (int i = 0; i < cycles; ++i) {
    if (i % 100 == 0) memory = Allocation(kind.location(), 64 << 10);
    sender.send(export_memory(memory));
    imported = import_memory(receiver.receive().value(), location);
  }
  write_pattern(memory, 5);
  EXPECT_TRUE(holds_pattern(imported, 5));
}

/// How much more is resident after the cycles.
std::ptrdiff_t growth_bytes(const MemoryKind& kind, int cycles) {
  const std::size_t before = resident_bytes();
  cycle(kind, cycles);
  return static_cast<std::ptrdiff_t>(resident_bytes() - before);
}

#ifdef __SANITIZE_THREAD__
constexpr std::size_t kSpareMappings = 48;  // It adds about 30 of its own, and a leak 100 or more.
#else
constexpr std::size_t kSpareMappings = 16;  // A heap may still grow by a few.
#endif

const Role kCycler("cycler", [](Peer& parent) {
  const auto kind = parent.hear<MemoryKind>();
  cycle(kind, 200);  // Drivers start.
  const std::size_t handles = open_handles();
  const std::size_t mapped = mappings();
  std::array<std::ptrdiff_t, 5> rounds{};
  for (std::ptrdiff_t& growth : rounds) growth = growth_bytes(kind, 2000);

  EXPECT_EQ(open_handles(), handles);
  EXPECT_LE(mappings(), mapped + kSpareMappings);
  if (emulated()) return;  // It keeps notes on every address that was ever mapped.
  // A leak shows in every round, while a driver takes a few MiB more just once.
  std::ranges::sort(rounds);
  EXPECT_LE(rounds[2], 256 << 10);
  EXPECT_LE(rounds[4], 8 << 20);
});

TEST_P(ProcessesSharing, LeakNothingInTenThousandCycles) {
  // In a child, which no other test has left its marks on.
  ChildProcess child(kCycler,
                     {"ASAN_OPTIONS=quarantine_size_mb=0:thread_local_quarantine_size_kb=0:"
                      "malloc_context_size=0"});
  child.tell(GetParam());
  EXPECT_EQ(child.wait(), 0);
}

CISTERN_ON_KINDS(ProcessesSharing, shareable_kinds());

using SharedCudaMemory = EveryKind;

TEST_P(SharedCudaMemory, ReturnsToTheGpuEvenIfHuge) {
  const std::size_t size = location().device.available_bytes() / 8;
  for (int i = 0; i < 10; ++i) {
    EXPECT_EQ(import_memory(export_memory({location(), size})).size_bytes(), size);
  }
}

CISTERN_ON_KINDS(SharedCudaMemory,
                 (std::vector<MemoryKind>{{DeviceKind::Cuda, Location().with_sharing()}}));

}  // namespace
}  // namespace cistern::test
