#include <algorithm>
#include <csignal>
#include <string_view>

#include "cistern/interop/vulkan.hpp"
#include "fixture.hpp"
#include "support/child_process.hpp"

// Proves that the other tests would fail on a message of the validation layer.

namespace cistern::test {
namespace {

class ProcessesUnderValidation : public testing::Test {
 protected:
  void SetUp() override {
    std::uint32_t count = 0;
    vkEnumerateInstanceLayerProperties(&count, nullptr);
    std::vector<VkLayerProperties> layers(count);
    vkEnumerateInstanceLayerProperties(&count, layers.data());
    const bool installed = std::ranges::any_of(layers, [](const VkLayerProperties& layer) {
      return std::string_view(layer.layerName) == "VK_LAYER_KHRONOS_validation";
    });
    if (!installed || Device::all(DeviceKind::Vulkan).empty()) {
      GTEST_SKIP() << "install vulkan-validationlayers and mesa-vulkan-drivers";
    }
  }

  /// How a child ends that fills a word at each offset, with no barrier between.
  static int status_of_filling(std::array<VkDeviceSize, 2> offsets);
};

const Role kFiller("filler", [](Peer& parent) {
  expect_a_crash();
  const auto offsets = parent.hear<std::array<VkDeviceSize, 2>>();
  const Stream stream(Device::vulkan());
  Buffer<std::byte> bytes(stream.device(), 64);
  const auto commands = [&](VkCommandBuffer buffer) {
    for (const VkDeviceSize offset : offsets) {
      vkCmdFillBuffer(buffer, vulkan::buffer_range(bytes.view()).buffer, offset, 4, 0);
    }
  };
  vulkan::enqueue({.writes = {bytes.view()}}, commands, stream);
});

int ProcessesUnderValidation::status_of_filling(std::array<VkDeviceSize, 2> offsets) {
  ChildProcess child(kFiller);
  child.tell(offsets);
  return child.wait();
}

TEST_F(ProcessesUnderValidation, RunValidCommands) { EXPECT_EQ(status_of_filling({0, 4}), 0); }

TEST_F(ProcessesUnderValidation, EndAtAnInvalidCommand) {
  EXPECT_EQ(status_of_filling({0, 9}), -SIGTRAP);
}

TEST_F(ProcessesUnderValidation, EndAtAMissingBarrier) {
  EXPECT_EQ(status_of_filling({0, 0}), -SIGTRAP);
}

}  // namespace
}  // namespace cistern::test
