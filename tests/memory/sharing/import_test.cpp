#include "cistern/core/allocation_errors.hpp"
#include "cistern/memory/sharing.hpp"
#include "support/memory_kinds.hpp"
#include "support/process_usage.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kSize = (3 << 20) + 5;

bool writes_reach(const Allocation& writer, const Allocation& reader) {
  write_pattern(reader, 0);
  write_pattern(writer, 1);
  return holds_pattern(reader, 1);
}

class Imports : public EveryKind {
 protected:
  Allocation import_here(const ExportedMemory& exported) const {
    return import_memory(exported, GetParam().import_location());
  }
  ExportedMemory export_new(std::size_t size = kSize) const {
    return export_memory({location(), size});
  }
};

TEST_P(Imports, AreTheSameMemory) {
  const Allocation memory(location(), kSize);
  const ExportedMemory exported = export_memory(memory);
  EXPECT_FALSE(is_inherited(exported.handle));
  const Allocation first = import_here(exported);
  const Allocation second = import_memory(exported);
  EXPECT_EQ(first.size_bytes(), kSize);
  EXPECT_EQ(first.location(), GetParam().import_location());
  EXPECT_EQ(second.location().device, location().device);

  EXPECT_TRUE(writes_reach(first, memory));
  EXPECT_TRUE(writes_reach(memory, second));
}

TEST_P(Imports, CanBeExportedAgain) {
  const Allocation memory(location(), kSize);
  Allocation passed_on = memory;
  for (int hop = 0; hop < 3; ++hop) passed_on = import_here(export_memory(passed_on));
  EXPECT_TRUE(writes_reach(passed_on, memory));
}

TEST_P(Imports, KeepAPoolFromReusingTheBlock) {
  Pool pool(location());
  const Allocation imported =
      import_here(export_memory(pool.allocate<std::byte>(4096).allocation()));
  write_pattern(imported, 4);
  write_pattern(pool.allocate<std::byte>(4096).allocation(), 5);
  EXPECT_TRUE(holds_pattern(imported, 4));
}

TEST_P(Imports, RefuseAnyFlippedBitOfTheDescriptor) {
  ExportedMemory exported = export_new();
  for (std::byte& byte : std::as_writable_bytes(std::span(&exported.descriptor, 1))) {
    for (int bit = 0; bit < 8; ++bit) {
      byte ^= std::byte{1} << bit;
      EXPECT_THAT([&] { import_here(exported); }, throws<InvalidArgument>("descriptor"));
      byte ^= std::byte{1} << bit;
    }
  }
  EXPECT_EQ(import_here(exported).size_bytes(), kSize);
}

TEST_P(Imports, RefuseTheHandleOfALargerOrSmallerAllocation) {
  ExportedMemory small = export_new(kSize);
  ExportedMemory large = export_new(3 * kSize);
  import_here(small);  // A driver may open handles of its own the first time.
  const std::size_t handles = open_handles();
  std::swap(small.handle, large.handle);
  EXPECT_THROW(import_here(small), InvalidArgument);
  EXPECT_THROW(import_here(large), InvalidArgument);
  EXPECT_EQ(open_handles(), handles);

  std::swap(small.handle, large.handle);
  EXPECT_EQ(import_here(large).size_bytes(), 3 * kSize);
}

TEST_P(Imports, RefuseAHandleThatIsNoMemory) {
  const MemoryDescriptor descriptor = export_new().descriptor;
  EXPECT_THAT([&] { import_here({{}, descriptor}); }, throws<InvalidArgument>("empty"));
  EXPECT_THROW(import_here({open_null_device(), descriptor}), InvalidArgument);
}

TEST_P(Imports, RefuseAnApiThatCannotMapThem) {
  const bool on_host = location().on_host();
  const ExportedMemory exported = export_new();
  for (const Device device : Device::all()) {
    if (device.kind() == GetParam().api || (!on_host && device.kind() == DeviceKind::Cuda))
      continue;
    EXPECT_EQ(caught<ExternalMemoryNotSupported>([&] { import_memory(exported, device); }).device,
              device);
  }
  EXPECT_THROW(import_memory(exported, GetParam().import_location().with_numa_node(0)),
               InvalidArgument);
  EXPECT_THROW(import_memory(exported, GetParam().import_location().with_huge_pages()),
               InvalidArgument);
}

TEST_P(Imports, NameTheHandleLimit) {
  if (!HandleLimit::usable()) GTEST_SKIP() << HandleLimit::kWhyNot;
  const Allocation memory(location(), kSize);
  const ExportedMemory exported = export_memory(memory);
  const HandleLimit limit;
  EXPECT_THAT([&] { export_memory(memory); }, throws<IoError>("ulimit -n"));
  EXPECT_THAT([&] { import_here(exported); }, throws<IoError>("ulimit -n"));
}

CISTERN_ON_KINDS(Imports, shareable_kinds());

}  // namespace
}  // namespace cistern::test
