#include "bandwidth/cuda/mapper.hpp"
#include "bandwidth/fake_driver.hpp"
#include "bandwidth/fixture.hpp"
#include "cluster/job.hpp"
#include "support/process_usage.hpp"

// The paths for which there is no hardware, against a table that knows the driver's rules.

namespace cistern::test {
namespace {

using detail::cuda::location_of;
using detail::cuda::Mapper;
using detail::cuda::Physical;
using detail::cuda::Range;
using testing::Contains;
using testing::ElementsAre;

struct FakeGpus {
  auto join(const std::vector<int>& gpus, int owner = 0) const {
    return detail::cuda::join_multicast(mapper, Cluster::world(), owner, gpus, kOddBytes);
  }

  FakeDriver fake;
  Mapper mapper{fake.table};
};

class DriverCalls : public testing::Test, protected FakeGpus {};

TEST_F(DriverCalls, MapAnotherGpusMemoryByDescriptorWithNoFabric) {
  const Physical made = mapper.create(location_of(0), kOddBytes, Range::Host);
  EXPECT_EQ(made.whole_bytes, FakeDriver::kGranularity);
  mapper.map(mapper.import(mapper.export_descriptor(made), made.whole_bytes), {location_of(1)});
  EXPECT_THAT(fake.take_calls(), ElementsAre("create gpu0 fd", "export fd", "import fd", "reserve",
                                             "map", "access gpu1", "unmap", "free", "release"));
}

TEST_F(DriverCalls, MapEgmOfAnotherHostByFabricHandle) {
  EXPECT_EQ(mapper.host_location(0).id, 0);  // The fake says -1, as a host without NUMA does.
  const Physical made = mapper.create(mapper.host_location(3), kOddBytes, Range::Fabric);
  mapper.map(mapper.import(mapper.export_fabric(made)), {location_of(1)});
  EXPECT_THAT(fake.take_calls(),
              ElementsAre("create node2 fd+fabric", "export fabric", "import fabric", "reserve",
                          "map", "access gpu1", "unmap", "free", "release"));
}

TEST_F(DriverCalls, OrdinaryHostKeepsDescriptorsAndSaysWhyItHasNoFabric) {
  fake.refusals["create gpu0 fd+fabric"] = CUDA_ERROR_NOT_PERMITTED;
  const Physical made = mapper.create(location_of(0), 1, Range::Fabric);
  EXPECT_EQ(made.range, Range::Host);
  EXPECT_THAT(made.shortfall,
              AllOf(HasSubstr("cuMemCreate gives CUDA_ERROR_NOT_PERMITTED"), HasSubstr("IMEX")));
}

TEST_F(DriverCalls, RefusalIsUnavailableButABrokenLinkIsAnError) {
  const auto map = [&] {
    mapper.map(mapper.create(location_of(0), 1, Range::Host), {location_of(1)});
  };
  fake.refusals["access"] = CUDA_ERROR_INVALID_DEVICE;
  EXPECT_THAT(map, throws<Unavailable>("peer access"));
  fake.refusals["access"] = CUDA_ERROR_NVLINK_UNCORRECTABLE;
  EXPECT_THAT(map, throws<DeviceError>("cuMemSetAccess"));
}

TEST_F(DriverCalls, MulticastAddsAllGpusBeforeItBindsAndUnbindsBeforeItFrees) {
  auto seats = join({0, 1});
  EXPECT_THAT(fake.take_calls(),
              testing::ElementsAreArray<std::string>(
                  {"multicast of 2 none", "add gpu0", "add gpu1", "create gpu0 none", "reserve",
                   "map", "access gpu0", "bind gpu0", "create gpu1 none", "reserve", "map",
                   "access gpu1", "bind gpu1", "reserve", "map multicast", "access gpu0", "reserve",
                   "map multicast", "access gpu1"}));
  seats.pop_back();
  EXPECT_THAT(fake.take_calls(),
              ElementsAre("unmap", "free", "unbind gpu1", "unmap", "free", "release"));
}

TEST_F(DriverCalls, MulticastIsRefusedByAGpuOrAnOldDriver) {
  fake.has_multicast = false;
  EXPECT_THAT([&] { join({0, 1}); }, throws<Unavailable>("cuda:0 has no multicast"));
  fake.has_multicast = true;
  fake.table.multicast_create = nullptr;
  EXPECT_THAT([&] { join({0, 1}); }, throws<Unavailable>("cuda:0 has no multicast"));
}

TEST_F(DriverCalls, FailureOfAnyCallLeavesNothing) {
  const auto all = [&] {
    const Physical made = mapper.create(location_of(0), 1, Range::Fabric);
    const auto near = mapper.map(mapper.import(mapper.export_descriptor(made), made.whole_bytes),
                                 {location_of(1)});
    const auto far = mapper.map(mapper.import(mapper.export_fabric(made)), {location_of(2)});
    join({0, 1, 2});
  };
  const std::size_t handles = open_handles();
  constexpr int kCalls = 39;
  for (int call = 0; call < kCalls; ++call) {
    fake.calls_until_failure = call;
    EXPECT_THROW(all(), Error) << call;
    fake.expect_clean();
  }
  fake.calls_until_failure = kCalls;
  all();
  EXPECT_EQ(open_handles(), handles);
}

// Three ranks, of which the last has no GPU.
class DriverCallsInRanks : public EveryBackend, protected FakeGpus {
 protected:
  DriverCallsInRanks() { fake.gpus_in_other_ranks = 1; }

  const Cluster world = Cluster::world();
  const std::vector<int> gpus = world.rank() < 2 ? std::vector{world.rank()} : std::vector<int>();
  const std::string type = world.local_size() == 3 ? "fd" : "fabric";
};
CISTERN_IN_JOB(DriverCallsInRanks, DeviceKind::Cpu);

TEST_P(DriverCallsInRanks, ShareOneMulticastObject) {
  const auto seats = join(gpus, 1);
  EXPECT_EQ(seats.size(), gpus.size());
  const std::vector<std::string> calls = fake.take_calls();
  EXPECT_EQ(calls.empty(), gpus.empty());
  if (gpus.empty()) return;
  EXPECT_THAT(calls, Contains((world.rank() == 1 ? "export " : "import ") + type));
  EXPECT_THAT(calls, Contains("bind gpu" + std::to_string(world.rank())));
}

TEST_P(DriverCallsInRanks, NoneBindsIfOneCannotJoin) {
  if (world.rank() == 0) fake.refusals["add"] = CUDA_ERROR_NOT_PERMITTED;
  EXPECT_THAT([&] { join(gpus, 1); }, throws<Unavailable>("rank 0: cuMulticastAddDevice"));
  EXPECT_THAT(fake.take_calls(), Not(Contains(testing::StartsWith("bind"))));
}

using ProcessesWithFakeGpus = WithMpi;

TEST_F(ProcessesWithFakeGpus, JoinByDescriptorOnOneHostAndByFabricBetweenHosts) {
  for (const char* hosts : {"aaa", "abb"}) expect_passes({hosts, "DriverCallsInRanks.*"});
}

}  // namespace
}  // namespace cistern::test
