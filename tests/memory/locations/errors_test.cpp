#include "cistern/core/allocation_errors.hpp"
#include "support/child_process.hpp"
#include "support/memory_kinds.hpp"
#include "support/process_usage.hpp"

// Running out of memory, absent nodes and absent huge pages are tested with the kinds of memory.

namespace cistern::test {
namespace {

using testing::HasSubstr;

const Location kShareable = Location::host().with_sharing();

TEST(AllocationErrors, AbsentGpuIsNamedByIndexOrUuid) {
  const auto by_index = caught<GpuDeviceNotFound>([] { Device::vulkan(99); });
  EXPECT_EQ(by_index.kind, DeviceKind::Vulkan);
  EXPECT_EQ(by_index.index, 99);
  EXPECT_THAT(by_index.what(), testing::EndsWith(by_index.reason));

  const Uuid uuid = {{1, 2, 3}};
  const auto by_uuid = caught<GpuDeviceNotFound>([&] { Device::find(DeviceKind::Cuda, uuid); });
  EXPECT_EQ(by_uuid.uuid, uuid);
  EXPECT_EQ(by_uuid.index, std::nullopt);
}

TEST(AllocationErrors, UnshareableMemoryNamesItsDevice) {
  const auto error = caught<ExternalMemoryNotSupported>([] {
    export_memory({Location::host(), 1});
  });
  EXPECT_EQ(error.device, Device::cpu());
  EXPECT_THAT(error.reason, HasSubstr("not shareable"));
}

TEST(AllocationErrors, HandleLimitIsNamed) {
  if (!HandleLimit::usable()) GTEST_SKIP() << HandleLimit::kWhyNot;
  const Allocation memory(kShareable, 1);
  const ExportedMemory exported = export_memory(memory);
  const HandleLimit limit;
  EXPECT_THAT([] { Allocation(kShareable, 1); }, throws<IoError>("ulimit -n"));
  EXPECT_THAT([&] { export_memory(memory); }, throws<IoError>("ulimit -n"));
  EXPECT_THAT([&] { import_memory(exported); }, throws<IoError>("ulimit -n"));
}

const Role kWithoutCuda("without CUDA", [](Peer& /*parent*/) {
  for (const Location& location : {Location::pinned_host(), kShareable.with_pinning()}) {
    const auto error = caught<GpuPinningFailed>([&] { Allocation(location, 100); });
    EXPECT_EQ(error.requested_bytes, 100U);
    EXPECT_EQ(error.reason, caught<GpuDeviceNotFound>([] { Device::cuda(); }).reason);
  }
  EXPECT_THROW(import_memory(export_memory({kShareable, 1}), Location::pinned_host()),
               GpuPinningFailed);
});

TEST(ProcessesWithLimits, CannotPinWithoutCuda) {
  EXPECT_EQ(ChildProcess(kWithoutCuda, {"CUDA_VISIBLE_DEVICES="}).wait(), 0);
}

}  // namespace
}  // namespace cistern::test
