#include <algorithm>

#include "fixture.hpp"
#include "support/child_process.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using VulkanDevices = EveryBackend;
using ProcessesWithoutADriver = EveryBackend;

TEST_P(VulkanDevices, TellTheirProperties) {
  const DeviceProperties properties = device().properties();
  EXPECT_NE(properties.uuid, Uuid{});
  EXPECT_NE(properties.driver_uuid, Uuid{});
  EXPECT_FALSE(properties.driver_version.empty());
  EXPECT_THAT(properties.api_version,
              testing::AllOf(testing::MatchesRegex("1\\..\\..+"), testing::Ge("1.2")));
  EXPECT_THAT(properties.pci_address, testing::AnyOf("", testing::MatchesRegex("....:..:..\\..")));
  EXPECT_EQ(Device::find(DeviceKind::Vulkan, properties.uuid), device());
}

TEST_P(VulkanDevices, ListRealOnesFirst) {
  EXPECT_TRUE(std::ranges::is_sorted(Device::all(DeviceKind::Vulkan), {},
                                     [](Device gpu) { return gpu.properties().emulated; }));
}

TEST_P(VulkanDevices, HaveLessAvailableWhileMemoryIsHeld) {
  const std::size_t before = device().available_bytes();
  EXPECT_LE(before, device().properties().memory_bytes);
  const Allocation held(device(), std::size_t{256} << 20);
  EXPECT_LT(device().available_bytes(), before);
}

TEST_P(VulkanDevices, NameTheIndicesThatExist) {
  for (const int index : {-1, 9999}) {
    EXPECT_THAT([&] { Device::vulkan(index); }, throws<GpuDeviceNotFound>("has vulkan:0 to"));
  }
}

const Role kWithoutADriver("without a Vulkan driver", [](Peer& /*parent*/) {
  EXPECT_TRUE(Device::all(DeviceKind::Vulkan).empty());
  EXPECT_THAT([] { Device::vulkan(); }, throws<GpuDeviceNotFound>("mesa-vulkan-drivers"));
});

TEST_P(ProcessesWithoutADriver, AreToldWhatToInstall) {
  if (under_wine()) GTEST_SKIP() << "the loader is Linux's, which sees no variable of this process";
  ChildProcess child(kWithoutADriver, {"VK_DRIVER_FILES=/dev/null", "VK_ICD_FILENAMES=/dev/null"});
  EXPECT_EQ(child.wait(), 0);
}

CISTERN_ON_VULKAN(VulkanDevices);
CISTERN_ON_VULKAN(ProcessesWithoutADriver);

}  // namespace
}  // namespace cistern::test
