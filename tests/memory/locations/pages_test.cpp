#include "cistern/core/allocation_errors.hpp"
#include "kernel_view.hpp"
#include "support/child_process.hpp"
#include "support/memory_kinds.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kPagedBytes = 5 << 20;
const Location kHuge = Location::host().with_huge_pages();

TEST(HostPages, LargeMemoryCostsNothingUntilTouched) {
  for (const Location& location : {Location::host(), Location::host().with_sharing()}) {
    EXPECT_EQ(resident_pages(Allocation(location, kPagedBytes)), 0U) << location;
  }
}

TEST(HostPages, ImportReportsWhatItMapped) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  const Allocation memory(kHuge.with_sharing(), kPagedBytes);
  const Allocation imported = import_memory(export_memory(memory));
  EXPECT_EQ(imported.pages(), memory.pages());
  write_pattern(imported, 1);
  EXPECT_EQ(imported.pages(), pages_by_kernel(imported));
}

TEST(HostPages, ReservedOnesComeFirstAndAreGivenBack) {
  const std::size_t reserved = free_hugetlb_bytes();
  if (reserved < 2 * kPagedBytes)
    GTEST_SKIP() << "too few huge pages are reserved; raise vm.nr_hugepages";
  for (const Location& location : {kHuge, kHuge.with_sharing()}) {
    const Allocation memory(location, kPagedBytes);
    EXPECT_EQ(memory.pages(), Pages::Hugetlb);
    EXPECT_EQ(pages_by_kernel(memory), Pages::Hugetlb);
  }
  EXPECT_EQ(free_hugetlb_bytes(), reserved);
}

const Role kWithoutHugePages("without huge pages", [](Peer& /*parent*/) {
  const char* remedy = forbid_other_huge_pages();
  const std::size_t size = free_hugetlb_bytes() + kPagedBytes;
  for (const Location& location : {kHuge, kHuge.with_sharing()}) {
    EXPECT_EQ(Allocation(location, size).pages(), Pages::Normal);
    const auto error = caught<HugePagesUnavailable>(
        [&] { Allocation(location.with_huge_pages(HugePages::Required), size); });
    EXPECT_EQ(error.requested_bytes, size);
    EXPECT_THAT(error.reason, testing::HasSubstr(remedy));
  }
});

TEST(ProcessesWithoutHugePages, GetNormalOnesUnlessRequired) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  EXPECT_EQ(ChildProcess(kWithoutHugePages).wait(), 0);
}

}  // namespace
}  // namespace cistern::test
