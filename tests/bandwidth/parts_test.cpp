#include "bandwidth/fixture.hpp"
#include "bandwidth/pattern.hpp"
#include "os/linux/kernel_files.hpp"
#include "os/pci.hpp"
#include "support/temp_folder.hpp"

namespace cistern::test {
namespace {

TEST(PciSlot, HasTheGenerationOfItsSlowerEnd) {
  const TempFolder root;
  root.write("bridge/max_link_speed", "16.0 GT/s PCIe\n");
  root.write("bridge/gpu/max_link_speed", "32.0 GT/s PCIe\n");
  root.write("bridge/gpu/current_link_width", "8\n");
  root.write("bridge/gpu/max_link_width", "16\n");
  root.write("bridge/gpu/numa_node", "1\n");
  root.write("sys/bus/pci/devices/old/max_link_speed", "2.5 GT/s PCIe\n");
  root.write("sys/bus/pci/devices/old/numa_node", "-1\n");
  std::filesystem::create_symlink(root / "bridge/gpu", root / "sys/bus/pci/devices/gpu");
  EXPECT_THAT(os::pci_slot("gpu", root.path()), testing::FieldsAre(4, 8, 16, 1));
  EXPECT_THAT(os::pci_slot("old", root.path()), testing::FieldsAre(1, 0, 0, std::nullopt));
  EXPECT_THAT(os::pci_slot("absent", root.path()), testing::FieldsAre(0, 0, 0, std::nullopt));
}

TEST(KernelLists, HaveRangesAndSingles) {
  EXPECT_THAT(os::numbers_listed("0,2-4,10"), testing::ElementsAre(0, 2, 3, 4, 10));
  EXPECT_THAT(os::numbers_listed(""), testing::IsEmpty());
}

TEST(Chain, VisitsEveryLinkBeforeItRepeats) {
  for (const std::uint64_t seed : {0, 7, 123456}) {
    const detail::Chain chain(kOddBytes, seed);
    std::uint64_t steps = 1;
    for (std::uint64_t link = chain.after(0); link != 0; link = chain.after(link)) ++steps;
    EXPECT_EQ(steps, 2048u);
  }
}

}  // namespace
}  // namespace cistern::test
