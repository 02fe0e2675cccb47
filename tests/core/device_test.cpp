#include "cistern/core/device.hpp"

#include "support/backends.hpp"

namespace cistern::test {
namespace {

using Devices = EveryBackend;

TEST_P(Devices, NameReadsBack) {
  EXPECT_EQ(Device::parse(device().name()), device());
  EXPECT_FALSE(device().properties().model.empty());
  EXPECT_THAT(Device::all(), testing::Contains(device()));
}

/// Such as "6.1". GoogleTest's patterns are not the same on Windows.
bool has_version(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c >= '0' && c <= '9'; }, '0');
  return text.find("0.0") != std::string::npos;
}

TEST_P(Devices, TellTheirMemoryAndDriver) {
  const DeviceProperties properties = device().properties();
  EXPECT_THAT(device().available_bytes(),
              testing::AllOf(testing::Gt(0U), testing::Le(properties.memory_bytes)));
  EXPECT_TRUE(has_version(properties.driver_version));
  EXPECT_EQ(properties.processors > 0, device().kind() != DeviceKind::Vulkan);
  EXPECT_EQ(Device::find(device().kind(), properties.uuid), device());
}

CISTERN_ON_EVERY_DEVICE(Devices);

TEST(DeviceChoice, AutoPrefersAGpu) {
  EXPECT_EQ(Device::parse("auto").is_cpu(), Device::all(DeviceKind::Cuda).empty());
}

TEST(DeviceChoice, AbsentGpuIsAnErrorAndNoFallback) {
  EXPECT_THAT([] { Device::parse("cuda:999"); }, throws<Unavailable>("cuda:999: "));
  EXPECT_THAT([] { Device::cuda(-1); }, throws<Unavailable>("cuda:-1: "));
}

TEST(DeviceChoice, OtherTextNamesTheChoices) {
  for (const char* text : {"", "gpu", "cuda:", "cuda:-1", "cuda:0x", "cuda:99999999999", "cpu:0"}) {
    EXPECT_THAT([&] { Device::parse(text); }, throws<InvalidArgument>("auto, cpu, cuda[:N]"))
        << text;
  }
}

}  // namespace
}  // namespace cistern::test
