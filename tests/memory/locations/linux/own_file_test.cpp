#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cistern/core/allocation_errors.hpp"
#include "cistern/memory/sharing.hpp"
#include "support/memory_kinds.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kFileBytes = 10'000;

/// A user's kind with a handle of its own, which may be wrong in its seals or its description.
class FileMemory : public Memory {
 public:
  explicit FileMemory(int seals = F_SEAL_SHRINK | F_SEAL_GROW,
                      MemoryDescriptor described = {.size_bytes = kFileBytes,
                                                    .allocation_bytes = kFileBytes})
      : described_(described) {
    const int file = static_cast<int>(file_.get());
    EXPECT_EQ(ftruncate(file, kFileBytes), 0);
    data_ = mmap(nullptr, kFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    EXPECT_EQ(fcntl(file, F_ADD_SEALS, seals), 0);
  }
  ~FileMemory() override { munmap(data_, kFileBytes); }

  void* data() const override { return data_; }
  std::size_t size_bytes() const override { return kFileBytes; }
  Location location() const override { return Location::host().with_sharing(); }
  ExportedMemory export_handle() const override { return {file_.duplicate(), described_}; }

 private:
  NativeHandle file_{memfd_create("own", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
  MemoryDescriptor described_;
  void* data_;
};

TEST(OwnKind, ExportsItsOwnHandle) {
  const Allocation memory(std::make_unique<FileMemory>());
  const Allocation imported = import_memory(export_memory(memory));
  write_pattern(imported, 5);
  EXPECT_TRUE(holds_pattern(memory, 5));
}

TEST(OwnKind, MustBeSealedAndWritableToBeImported) {
  for (const int seals : {0, F_SEAL_GROW, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_FUTURE_WRITE}) {
    const ExportedMemory exported = export_memory(Allocation(std::make_unique<FileMemory>(seals)));
    EXPECT_THAT([&] { import_memory(exported); }, throws<InvalidArgument>("sealed")) << seals;
  }
}

TEST(OwnKind, MustDescribeItsExport) {
  const Allocation memory(
      std::make_unique<FileMemory>(0, MemoryDescriptor{.size_bytes = kFileBytes}));
  EXPECT_THAT([&] { export_memory(memory); }, throws<InvalidArgument>("allocation_bytes"));
}

using OwnKindOnGpus = EveryKind;

TEST_P(OwnKindOnGpus, IsRefusedByAnotherGpu) {
  const Uuid other = {{1, 2, 3}};
  const MemoryDescriptor described = {.kind = GetParam().api,
                                      .size_bytes = kFileBytes,
                                      .allocation_bytes = kFileBytes,
                                      .device_uuid = other};
  const ExportedMemory exported =
      export_memory(Allocation(std::make_unique<FileMemory>(0, described)));
  EXPECT_THAT([&] { import_memory(exported, location()); },
              throws<InvalidArgument>("Device::find"));
  EXPECT_EQ(caught<GpuDeviceNotFound>([&] { import_memory(exported); }).uuid, other);
}

CISTERN_ON_KINDS(OwnKindOnGpus,
                 (std::vector<MemoryKind>{{DeviceKind::Cuda}, {DeviceKind::Vulkan}}));

TEST(HostPages, NobodyCanResizeOrSealSharedMemory) {
  const ExportedMemory exported = export_memory({Location::host().with_sharing(), kFileBytes});
  const int file = static_cast<int>(exported.handle.get());
  EXPECT_NE(ftruncate(file, 0), 0);
  EXPECT_NE(ftruncate(file, 2 * kFileBytes), 0);
  EXPECT_NE(fcntl(file, F_ADD_SEALS, F_SEAL_FUTURE_WRITE), 0);
}

}  // namespace
}  // namespace cistern::test
