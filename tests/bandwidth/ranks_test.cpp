#include "bandwidth/fixture.hpp"
#include "cluster/job.hpp"

namespace cistern::test {
namespace {

// On the hosts "aabb".
class FourRanks : public WithBenchmark {
 protected:
  FourRanks() {
    quick = {.samples = 2,
             .sample_time = std::chrono::milliseconds(1),
             .latch_timeout = std::chrono::minutes(1)};
  }

  const Cluster world = Cluster::world();
};
CISTERN_IN_JOB(FourRanks, DeviceKind::Cpu, DeviceKind::Cuda, DeviceKind::Vulkan);

TEST_P(FourRanks, MapEachOthersMemoryOnOneHostAndTheDirectionPicksWho) {
  const Region from = own(kOddBytes, 2), to = own(kOddBytes, 3);
  EXPECT_EQ(static_cast<bool>(to.allocation()), world.rank() == 3);
  EXPECT_EQ(to.endpoint().host, "b");
  EXPECT_EQ(to.endpoint().node, 2);
  for (const CopyType type : types()) {
    for (const Direction direction : {Direction::Write, Direction::Read}) {
      const Measurement result = benchmark().run({{to, from, direction, type}}, quick).at(0);
      EXPECT_THAT(result, is_sound());
      EXPECT_EQ(result.route, Route::Handle);
      EXPECT_EQ(result.runner.rank, direction == Direction::Write ? 2 : 3);
      EXPECT_EQ(result.runner.kind, GetParam());
      EXPECT_THAT(world.all_gather(result.bytes_per_second),
                  testing::Each(result.bytes_per_second));
    }
  }
  if (GetParam() == DeviceKind::Cuda) {
    const Region egm = benchmark().allocate({3, MemoryKind::Egm}, kOddBytes);
    EXPECT_THAT(benchmark().run({{near(kOddBytes, 3), from}, {egm, from}}, quick),
                testing::Each(is_sound()));
  }
  if (GetParam() != DeviceKind::Vulkan) {
    EXPECT_THAT(benchmark().latency(from, to.place(), {.samples = 1}), is_sound());
  }
}

TEST_P(FourRanks, ReachHostMemoryOfAnotherHostThroughMpiAllAtOnce) {
  std::vector<Copy> copies;
  for (int rank = 0; rank < 4; ++rank) {
    const Region from = own(kOddBytes, rank);
    copies.push_back({benchmark().allocate({(rank + 2) % 4}, kOddBytes), from,
                      rank % 2 == 0 ? Direction::Write : Direction::Read});
    copies.push_back(
        {.destination = own(kOddBytes, rank ^ 1), .source = from, .through_mpi = rank < 2});
  }
  const std::vector<Measurement> results = benchmark().run(copies, quick);
  EXPECT_THAT(results, testing::Each(is_sound()));
  std::vector<std::pair<Route, int>> ways;
  ways.reserve(results.size());
  for (const Measurement& result : results) ways.emplace_back(result.route, result.runner.rank);
  using enum Route;
  EXPECT_EQ(
      ways,
      (decltype(ways){
          {Mpi, 0}, {Mpi, 0}, {Mpi, 3}, {Mpi, 1}, {Mpi, 2}, {Handle, 2}, {Mpi, 1}, {Handle, 3}}));
}

TEST_P(FourRanks, AllLearnOfAWrongByteInOne) {
  const Region to = benchmark().allocate({3}, kOddBytes);
  quick.on_sample = [&](int /*sample*/) {
    if (world.rank() == 3) flip_byte(to, kOddBytes - 1);
  };
  EXPECT_THAT(benchmark().run({{to, own()}}, quick)[0].fault,
              AllOf(HasSubstr("of rank 3"), HasSubstr("offset 300006")));
}

TEST_P(FourRanks, AllThrowTheFailureOfOneAndGoOn) {
  const std::vector<Copy> copies = {{own(kOddBytes, 1), own()}};
  EXPECT_THAT([&] { benchmark().allocate({.rank = 2, .numa_node = 1000}, 1); },
              throws<Unavailable>("rank 2: "));
  EXPECT_THAT([&] { benchmark().allocate({1}, std::size_t{1} << 50); },
              throws<OutOfMemory>("rank 1: "));
  EXPECT_THAT([&] { own(world.rank() == 3 ? 1 : 2); },
              throws<InvalidArgument>("ranks 0 and 3 differ"));
  EXPECT_THAT([&] { benchmark().run(copies, {.latch_timeout = {}}); },
              throws<DeviceError>("rank 0: bandwidth: the latch"));
  RunOptions failing = quick;
  failing.on_sample = [&](int /*sample*/) {
    if (world.rank() == 2) throw std::runtime_error("out of luck");
  };
  EXPECT_THAT([&] { benchmark().run(copies, failing); }, throws<Error>("rank 2: out of luck"));
  const Region unshared = benchmark().allocate({.rank = 1, .shared = false}, kOddBytes);
  EXPECT_THAT([&] { benchmark().run({{unshared, own()}}); }, throws<Unavailable>("not shareable"));
  EXPECT_THAT(benchmark().run(copies, quick)[0], is_sound());
}

TEST_P(FourRanks, GpuMemoryOfAnotherHostIsMappedOrRefusedButNeverStaged) {
  const Copy across = {own(kOddBytes, 2), own()};
  try {
    const Measurement result = benchmark().run({across}, quick).at(0);
    EXPECT_THAT(result, is_sound());
    EXPECT_EQ(result.route, on_gpu() ? Route::Fabric : Route::Mpi);
  } catch (const Unavailable& refusal) {
    EXPECT_TRUE(on_gpu());
    EXPECT_THAT(refusal.what(),
                HasSubstr(GetParam() == DeviceKind::Cuda ? "IMEX" : "stays on its GPU"));
  }
}

using ProcessesMeasure = WithMpiOnEveryBackend;
CISTERN_ON_EVERY_DEVICE(ProcessesMeasure);

TEST_P(ProcessesMeasure, EachOthersMemory) {
  expect_passes({"aabb", on_backend("FourRanks"),
                 GetParam() == DeviceKind::Cpu ? Wire::Tcp : Wire::SharedMemory});
}

}  // namespace
}  // namespace cistern::test
