#include "cistern/core/allocation_errors.hpp"
#include "cistern/core/counters.hpp"
#include "cistern/memory/sharing.hpp"
#include "kernel_view.hpp"
#include "support/memory_kinds.hpp"
#include "support/process_usage.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kMebibyte = 1 << 20;

using Kinds = EveryKind;

TEST_P(Kinds, HoldWhatIsWrittenAtAnySize) {
  for (const std::size_t size : {std::size_t{1}, kMebibyte, 4 * kMebibyte + 3}) {
    const Allocation memory(location(), size);
    EXPECT_EQ(memory.size_bytes(), size);
    EXPECT_EQ(memory.location(), location());
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory.data()) % 256, 0U);
    write_pattern(memory, 7);
    EXPECT_TRUE(holds_pattern(memory, 7)) << size;
  }
}

TEST_P(Kinds, DoNotOverlap) {
  const Allocation first(location(), 1000);
  const Allocation second(location(), 1000);
  write_pattern(first, 1);
  write_pattern(second, 2);
  EXPECT_TRUE(holds_pattern(first, 1));
}

TEST_P(Kinds, AreReachedByTheHostAsTheySay) {
  Buffer<std::uint8_t> buffer(location(), 100);
  write_pattern(buffer.allocation(), 3);
  if (location().reachable_from(Device::cpu())) {
    EXPECT_EQ(buffer.span()[99], 102);
  } else {
    EXPECT_THROW(buffer.span(), InvalidArgument);
  }
}

TEST_P(Kinds, CountOneAllocationUnlessEmpty) {
  const Counters before = counters();
  EXPECT_EQ(Allocation(location(), 0).location(), location());
  const Allocation memory(location(), 1);
  EXPECT_EQ((counters() - before).driver_allocations, 1U);
}

TEST_P(Kinds, AreExportedOnlyIfShareable) {
  const Allocation memory(location(), kMebibyte);
  if (location().shareable) {
    EXPECT_TRUE(export_memory(memory).handle.valid());
  } else {
    EXPECT_THAT([&] { export_memory(memory); }, throws<ExternalMemoryNotSupported>("with_sharing"));
  }
}

TEST_P(Kinds, RefuseAtOnceWhatTheMachineCannotBack) {
  const std::size_t handles = open_handles();
  // The smaller one fits the address space, so the kernel itself would grant it.
  for (const std::size_t size : {std::size_t{16} << 40, std::size_t{1} << 62}) {
    const auto allocate = [&] { Allocation(location(), size); };
    if (location().on_host()) {
      EXPECT_EQ(caught<CpuOutOfMemory>(allocate).requested_bytes, size);
      continue;
    }
    const auto error = caught<GpuOutOfMemory>(allocate);
    EXPECT_EQ(error.device, location().device);
    EXPECT_EQ(error.requested_bytes, size);
    EXPECT_LE(error.available_bytes, location().device.properties().memory_bytes);
  }
  EXPECT_THROW(Allocation(location(), SIZE_MAX), InvalidArgument);
  EXPECT_EQ(open_handles(), handles);
}

CISTERN_ON_KINDS(Kinds, every_kind());

std::vector<MemoryKind> kinds_with(bool (*property)(const Location&)) {
  std::vector<MemoryKind> kinds = every_kind();
  std::erase_if(kinds, [&](const MemoryKind& kind) { return !property(kind.properties); });
  return kinds;
}

using BoundKinds = EveryKind;

TEST_P(BoundKinds, AreOnTheirNodeSaysTheKernel) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  const Allocation memory(location(), 3 * kMebibyte);
  write_pattern(memory, 1);
  EXPECT_EQ(bound_node(memory), location().numa_node);
  EXPECT_THAT(nodes_of_pages(memory), testing::ElementsAre(location().numa_node));
}

TEST_P(BoundKinds, RefuseANodeThatIsNotThere) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  for (const int node : {-1, 1023, 1 << 30}) {
    const auto error =
        caught<NumaNodeNotFound>([&] { Allocation(location().with_numa_node(node), 1); });
    EXPECT_EQ(error.node, node);
    EXPECT_EQ(bound_node(Allocation(location().with_numa_node(error.max_node), 1)), error.max_node);
    EXPECT_THROW(Allocation(location().with_numa_node(error.max_node + 1), 1), NumaNodeNotFound);
  }
}

CISTERN_ON_KINDS(BoundKinds,
                 kinds_with([](const Location& has) { return has.numa_node.has_value(); }));

using PagedKinds = EveryKind;

TEST_P(PagedKinds, ReportThePagesThatTheKernelGave) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  const Allocation first(location(), 3 * kMebibyte);
  const Allocation neighbour(location(), 1);
  EXPECT_EQ(first.pages(), pages_by_kernel(first));
  EXPECT_EQ(neighbour.pages(), pages_by_kernel(neighbour));
}

TEST_P(PagedKinds, HaveThePagesThatAreRequired) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  try {
    const Allocation memory(location().with_huge_pages(HugePages::Required), 3 * kMebibyte);
    EXPECT_NE(pages_by_kernel(memory), Pages::Normal);
  } catch (const HugePagesUnavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
}

CISTERN_ON_KINDS(PagedKinds,
                 kinds_with([](const Location& has) { return has.huge_pages != HugePages::No; }));

}  // namespace
}  // namespace cistern::test
