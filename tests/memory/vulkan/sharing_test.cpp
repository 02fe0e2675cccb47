#include "cistern/memory/sharing.hpp"

#include "fixture.hpp"
#include "memory/checksum.hpp"
#include "support/process_usage.hpp"

// What is Vulkan's own. tests/memory/sharing covers what every kind of shareable memory does.

namespace cistern::test {
namespace {

class VulkanSharing : public EverySharingDevice {
 protected:
  Location shareable(HostAccess access = HostAccess::None) const {
    return Location(device()).with_sharing().with_host_access(access);
  }

  ExportedMemory exported(std::size_t size_bytes, HostAccess access = HostAccess::None) const {
    return export_memory(Allocation(shareable(access), size_bytes));
  }
};

TEST_P(VulkanSharing, GivesAnImportTheHostAccessOfTheExport) {
  for (const HostAccess access : kAccesses) {
    Buffer<int> original(shareable(access), 77);
    const std::vector<int> values = ramp(77);
    copy(host_view(values), original.view(), stream());
    stream().wait();
    const Buffer<int> imported(import_memory(export_memory(original.allocation()), device()), 77);
    EXPECT_EQ(imported.location(), shareable(access));
    EXPECT_EQ(imported.data() != nullptr, access != HostAccess::None);
    EXPECT_EQ(to_host(imported), values);
  }
}

TEST_P(VulkanSharing, RefusesAnotherHostAccess) {
  EXPECT_THAT([&] { import_memory(exported(64), shareable(HostAccess::Cached)); },
              throws<InvalidArgument>("leave host_access unset"));
}

TEST_P(VulkanSharing, LeavesTheSpareBytesThatOpenGlNeeds) {
  for (const std::size_t size_bytes : {1, 13, 4096, 1 << 21}) {
    EXPECT_GE(exported(size_bytes).descriptor.allocation_bytes, size_bytes + 32);
  }
}

TEST_P(VulkanSharing, RefusesTheHandleOfAnotherAllocationAndLeaksNothing) {
  const ExportedMemory wanted = exported(4096);
  import_memory(wanted);
  const std::size_t handles = open_handles();
  for (const HostAccess access : kAccesses) {
    for (const std::size_t size_bytes : {64, 4096, 4100, 1 << 23}) {
      const ExportedMemory other = exported(size_bytes, access);
      EXPECT_THROW(import_memory({other.handle.duplicate(), wanted.descriptor}), InvalidArgument);
      EXPECT_THROW(import_memory({wanted.handle.duplicate(), other.descriptor}), InvalidArgument);
      EXPECT_EQ(import_memory(other).size_bytes(), size_bytes);
    }
  }
  EXPECT_EQ(open_handles(), handles);
}

TEST_P(VulkanSharing, RefusesAnotherDriverAndMemoryType) {
  const auto import_changed = [&](auto change) {
    // A handle that is exported by the memory itself carries no label to give the change away.
    ExportedMemory memory = Allocation(shareable(), 64).memory()->export_handle();
    change(memory.descriptor);
    memory.descriptor.checksum = detail::checksum_of(memory.descriptor);
    return [this, kept = std::make_shared<ExportedMemory>(std::move(memory))] {
      import_memory(*kept, device());
    };
  };
  EXPECT_THAT(import_changed([](MemoryDescriptor& d) { ++d.driver_uuid.bytes[0]; }),
              throws<InvalidArgument>("one driver in both processes"));
  EXPECT_THAT(import_changed([](MemoryDescriptor& d) { d.memory_type = 31; }),
              throws<InvalidArgument>("memory type 31"));
  EXPECT_THAT(import_changed([](MemoryDescriptor& d) { d.allocation_bytes *= 2; }),
              throws<InvalidArgument>("that size"));
}

CISTERN_ON_VULKAN(VulkanSharing);

}  // namespace
}  // namespace cistern::test
