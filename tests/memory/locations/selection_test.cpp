#include "cistern/memory/selection.hpp"

#include "cistern/core/allocation_errors.hpp"
#include "support/child_process.hpp"
#include "support/memory_kinds.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kSelectedBytes = 1 << 20;
constexpr Location kHost = Location::host();

const Role kLocated("located",
                    [](Peer& parent) { parent.tell(ProcessLocation::current(Device::cpu())); });

ProcessLocation child_location(const std::vector<std::string>& environment) {
  return ChildProcess(kLocated, environment).hear<ProcessLocation>();
}

TEST(ProcessesLocated, AreLocalUnlessTheirHostIdsDiffer) {
  const ProcessLocation here = ProcessLocation::current(Device::cpu());
  const ProcessLocation elsewhere = child_location({"CISTERN_HOST_ID=elsewhere"});
  EXPECT_EQ(scope_between(here, child_location({})), Scope::Local);
  EXPECT_EQ(scope_between(here, elsewhere), Scope::Remote);
  EXPECT_EQ(scope_between(elsewhere, child_location({"CISTERN_HOST_ID=elsewhere"})), Scope::Local);
}

TEST(ProcessesLocated, NeedMoreThanTheSameHostName) {
  const std::string name = machine_name();
  const ProcessLocation here = child_location({"CISTERN_HOST_ID="});
  EXPECT_THAT(here.host.data(), testing::StartsWith(name));
  EXPECT_EQ(scope_between(here, child_location({"CISTERN_HOST_ID=" + name})), Scope::Remote);
}

const Role kLongNamed("long named", [](Peer& /*parent*/) {
  EXPECT_THAT([] { ProcessLocation::current(Device::cpu()); },
              throws<InvalidArgument>("127 at most"));
});

TEST(ProcessesLocated, RefuseAHostIdThatWouldBeCutShort) {
  EXPECT_EQ(ChildProcess(kLongNamed, {"CISTERN_HOST_ID=" + std::string(128, 'x')}).wait(), 0);
}

TEST(ProcessLocations, NameARealDeviceAndNode) {
  const ProcessLocation here = ProcessLocation::current();
  const Device device = Device::find(here.device_kind, here.device_uuid);
  EXPECT_FALSE(device.properties().emulated);
  EXPECT_EQ(device.kind() == DeviceKind::Cuda, !Device::best().is_cpu());
  EXPECT_GE(here.numa_node, 0);
  EXPECT_THAT([&] { scope_between(here, {}); }, throws<InvalidArgument>("names no host"));
}

using Selection = EveryBackend;

TEST_P(Selection, CoversEveryScopeAndProfile) {
  const auto local = [&](Profile profile) {
    return select_placement(Scope::Local, profile, device());
  };
  EXPECT_EQ(local(Profile::GpuPreferred), Placement{Location(device()).with_sharing()});
  EXPECT_EQ(local(Profile::CpuShared), Placement{kHost.with_sharing()});
  EXPECT_EQ(local(Profile::LowLatency), Placement{kHost.with_sharing()});
  EXPECT_EQ(local(Profile::HighThroughput), Placement{kHost.with_sharing().with_huge_pages()});

  const auto remote = [&](Profile profile) {
    return select_placement(Scope::Remote, profile, device());
  };
  const auto staging = on_gpu() ? std::optional(Location::staging_for(device())) : std::nullopt;
  EXPECT_EQ(remote(Profile::GpuPreferred), (Placement{device(), staging}));
  EXPECT_THAT([&] { remote(Profile::CpuShared); }, throws<InvalidArgument>("another host"));
  EXPECT_EQ(remote(Profile::LowLatency), Placement{kHost});
  EXPECT_EQ(remote(Profile::HighThroughput), Placement{kHost.with_huge_pages()});
}

TEST_P(Selection, AllocatesWhatThePeerCanUse) {
  if (!shares_memory(device())) GTEST_SKIP() << kSharesNothing;
  const ProcessLocation self = ProcessLocation::current(device());
  const Allocation shared = allocate_auto(self, self, Profile::GpuPreferred, kSelectedBytes);
  EXPECT_EQ(shared.location(), Location(device()).with_sharing());
  write_pattern(shared, 0);
  write_pattern(import_memory(export_memory(shared)), 1);
  EXPECT_TRUE(holds_pattern(shared, 1));

  const ProcessLocation far = {.host = {"far"}};
  EXPECT_EQ(allocate_auto(self, far, Profile::GpuPreferred, kSelectedBytes).location(), device());
}

TEST_P(Selection, KeepsAFirstChoiceThatWorks) {
  const FallbackResult result =
      allocate_with_fallback(device(), kHost.with_huge_pages(), kSelectedBytes);
  EXPECT_EQ(result.allocation.location(), device());
  EXPECT_EQ(result.allocation.size_bytes(), kSelectedBytes);
  EXPECT_FALSE(result.fell_back());
  EXPECT_EQ(result.reason, "");
}

CISTERN_ON_EVERY_DEVICE(Selection);

TEST(Fallback, TellsThatTheGpuIsAbsent) {
  const FallbackResult result = allocate_with_fallback([] { return Device::vulkan(99); },
                                                       kHost.with_huge_pages(), kSelectedBytes);
  EXPECT_EQ(result.allocation.location(), kHost.with_huge_pages());
  EXPECT_EQ(result.allocation.size_bytes(), kSelectedBytes);
  ASSERT_TRUE(result.fell_back());
  EXPECT_THAT(result.reason, HasSubstr("vulkan:99"));
  EXPECT_EQ(caught<GpuDeviceNotFound>([&] { std::rethrow_exception(result.failure); }).index, 99);
}

TEST(Fallback, FollowsALackOfMemory) {
  const auto full = []() -> Location { throw CpuOutOfMemory(kSelectedBytes); };
  EXPECT_THAT(allocate_with_fallback(full, kHost, kSelectedBytes).reason, HasSubstr("no room"));
}

TEST(Fallback, ThrowsTheSecondFailure) {
  EXPECT_THROW(allocate_with_fallback([] { return Device::cuda(99); }, kHost, std::size_t{1} << 60),
               CpuOutOfMemory);
}

TEST(Fallback, DoesNotHideMisuse) {
  const Location wrong = kHost.with_host_access(HostAccess::Cached);
  EXPECT_THROW(allocate_with_fallback(wrong, kHost, kSelectedBytes), InvalidArgument);
  EXPECT_THROW(allocate_with_fallback(kHost, wrong, kSelectedBytes), InvalidArgument);
  EXPECT_THROW(allocate_with_fallback([] { return Device::parse("gpu"); }, kHost, kSelectedBytes),
               InvalidArgument);
  EXPECT_THROW(allocate_with_fallback(std::function<Location()>(), kHost, kSelectedBytes),
               InvalidArgument);
}

}  // namespace
}  // namespace cistern::test
