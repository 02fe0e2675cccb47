#include <set>

#include "bandwidth/fixture.hpp"

namespace cistern::test {
namespace {

using Copies = WithBenchmark;
CISTERN_ON_EVERY_DEVICE(Copies);

TEST_P(Copies, MoveEveryByteOfAnOddSizeEachWay) {
  for (const std::size_t size : {1, 15, 16, 8201, 300'007}) {
    for (const CopyType type : types()) {
      const Region from = near(size), middle = own(size), other = own(size), to = near(size);
      for (const Copy& step :
           {Copy{middle, from, Direction::Read, type}, Copy{other, middle, Direction::Write, type},
            Copy{to, other, Direction::Write, type}}) {
        const Measurement result = benchmark().run({step}, quick).at(0);
        EXPECT_THAT(result, is_sound()) << size;
        EXPECT_EQ(result.runner.kind, GetParam());
        EXPECT_EQ(to_host(all_of(step.destination)), to_host(all_of(step.source))) << size;
      }
    }
  }
}

TEST_P(Copies, GiveTheirResultsInOrderWithTheMedian) {
  const Region host_from = benchmark().allocate({}, 64), host_to = benchmark().allocate({}, 64);
  quick.samples = 3;
  const auto results = benchmark().run(
      {{own(), near()}, {host_to, host_from, Direction::Read, CopyType::Kernel}, {near(), own()}},
      quick);
  ASSERT_THAT(results, AllOf(testing::SizeIs(3), testing::Each(is_sound())));
  EXPECT_EQ(results[1].runner.kind, DeviceKind::Cpu);
  EXPECT_EQ(results[1].threads, 3);
  EXPECT_EQ(results[2].runner.kind, GetParam());
  std::vector<double> samples = results[0].samples;
  std::ranges::sort(samples);
  EXPECT_EQ(results[0].bytes_per_second, samples.at(1));
  EXPECT_THAT(benchmark().run({}, quick), testing::IsEmpty());
}

TEST_P(Copies, PlantedWrongByteIsFoundInAnyPlaceAndSample) {
  const Region from = own(), good = own();
  for (const Region& bad : {own(), near()}) {
    for (const std::size_t offset : {std::size_t{0}, std::size_t{123'461}, kOddBytes - 1}) {
      const int spoiled = static_cast<int>(offset % 2);
      quick.on_sample = [&](int sample) {
        if (sample == spoiled) flip_byte(bad, offset);
      };
      const auto results = benchmark().run({{good, from}, {bad, from}}, quick);
      EXPECT_THAT(results[0], is_sound());
      EXPECT_FALSE(results[1].verified());
      EXPECT_THAT(results[1].fault, AllOf(testing::StartsWith("1 of 300007 bytes"),
                                          HasSubstr("sample " + std::to_string(spoiled + 1)),
                                          testing::EndsWith("offset " + std::to_string(offset))));
    }
  }
}

TEST_P(Copies, DataOfAnotherSourceOrRunIsWrong) {
  const Region one = own(), other = own(), to = own(), spare = own();
  benchmark().run({{to, one}}, quick);
  const std::vector<std::byte> earlier = to_host(all_of(to));
  quick.on_sample = [&](int /*sample*/) {
    copy(all_of(other), all_of(to), stream());
    stream().wait();
  };
  EXPECT_FALSE(benchmark().run({{to, one}, {spare, other}}, quick)[0].verified());
  EXPECT_NE(to_host(all_of(one)), earlier);
}

TEST_P(Copies, RegionsHaveAnOwnerAndAnIdOfTheirOwn) {
  Benchmark second(Cluster::world(), {.device = Device::cpu()});
  const std::vector regions = {own(), near(), second.allocate({}, 1)};
  std::set<std::uint64_t> serials;
  for (const Region& region : regions) serials.insert(region.id().serial);
  EXPECT_EQ(serials.size(), 3u);
  EXPECT_EQ(regions[0].owner(), 0);
  EXPECT_EQ(regions[0].size_bytes(), kOddBytes);
  EXPECT_EQ(regions[0].allocation().location().device, device());
  EXPECT_EQ(regions[0].endpoint().uuid, device().properties().uuid);
  EXPECT_EQ(regions[0].endpoint().pci_address, device().properties().pci_address);
  EXPECT_THAT(
      [&] {
        second.run({{regions[0], regions[1]}});
      },
      throws<InvalidArgument>("another benchmark's"));
}

TEST_P(Copies, RunOnPageableMemoryOfTheUsersOwn) {
  bool freed = false;
  {
    alignas(16) static std::array<std::byte, 1001> bytes;
    const Region mine = benchmark().adopt(
        0, Allocation::adopt(bytes.data(), bytes.size(), Location::host(), [&] { freed = true; }));
    const Region theirs = benchmark().adopt(0, Allocation(device(), bytes.size()));
    EXPECT_THAT(benchmark().run({{theirs, mine}}, quick)[0], is_sound());
    EXPECT_THAT(benchmark().run({{mine, theirs}}, quick)[0], is_sound());
    EXPECT_THAT(to_host(all_of(theirs)), testing::ElementsAreArray(bytes));
    EXPECT_THAT(
        [&] { benchmark().adopt(0, Allocation::adopt(&bytes[1], 8, Location::host(), {})); },
        throws<InvalidArgument>("aligned to 16"));
    EXPECT_THAT(
        [&] {
          benchmark().run({{theirs, benchmark().adopt(0, theirs.allocation())}});
        },
        throws<InvalidArgument>("overlap"));
  }
  EXPECT_TRUE(freed);
}

TEST_P(Copies, ThatCannotBeVerifiedOrRunAreRefused) {
  const Region a = own(), b = own(), c = own();
  const auto run = [&](const std::vector<Copy>& copies, const RunOptions& options = {}) {
    return [=, this] { benchmark().run(copies, options); };
  };
  EXPECT_THAT(run({{a, a}}), throws<InvalidArgument>("copy 0 has a destination that is also"));
  EXPECT_THAT(run({{a, b}, {a, c}}), throws<InvalidArgument>("a region of its own"));
  EXPECT_THAT(run({{a, b}, {b, c}}), throws<InvalidArgument>("copy 1 has"));
  EXPECT_THAT(run({{a, own(5)}}), throws<InvalidArgument>("from 5 bytes to 300007"));
  EXPECT_THAT(run({{.destination = a, .source = b, .through_mpi = true}}),
              throws<InvalidArgument>("two ranks"));
  EXPECT_THAT(run({{a, b}}, {.samples = 0}), throws<InvalidArgument>("samples is 0"));
  EXPECT_THAT(run({{a, b}}, {.sample_time = std::chrono::duration<double>(NAN)}),
              throws<InvalidArgument>("sample_time"));
  EXPECT_THAT([&] { own(0); }, throws<InvalidArgument>("at least one byte"));
  EXPECT_THAT([&] { own(1, 1); }, throws<InvalidArgument>("no rank 1"));
  EXPECT_THROW(benchmark().allocate({}, std::size_t{1} << 50), OutOfMemory);
  if (GetParam() == DeviceKind::Vulkan) {
    EXPECT_THAT(run({{a, b, Direction::Write, CopyType::Kernel}}),
                throws<Unavailable>("its engine"));
  }
  EXPECT_THAT(benchmark().run({{a, b}}, quick)[0], is_sound());
}

using Chains = WithBenchmark;
CISTERN_ON_EVERY_BACKEND(Chains);

TEST_P(Chains, AreFollowedAndABrokenLinkIsFound) {
  const Place reader = own(1).place();
  for (const Region& memory : {own(), near(256)}) {
    EXPECT_THAT(benchmark().latency(memory, reader, {.samples = 1}), is_sound());
  }
  const Region memory = own();
  quick.on_sample = [&](int /*sample*/) { flip_byte(memory, 128); };
  EXPECT_THAT(benchmark().latency(memory, reader, quick).fault, HasSubstr("led to link"));
  EXPECT_THAT([&] { benchmark().latency(own(255), reader); },
              throws<InvalidArgument>("needs 256 bytes"));
}

using GpuKinds = WithBenchmark;
CISTERN_ON_EVERY_BACKEND(GpuKinds);

TEST_P(GpuKinds, WorkOrSayWhatIsMissing) {
  if (!on_gpu()) {
    for (const MemoryKind kind :
         {MemoryKind::Pinned, MemoryKind::Device, MemoryKind::Egm, MemoryKind::Multicast}) {
      EXPECT_THAT(
          [&] {
            benchmark().allocate({0, kind}, 1);
          },
          throws<Unavailable>("rank 0 has no CUDA GPU"));
    }
    return;
  }
  EXPECT_THAT(
      [&] {
        benchmark().allocate({0, MemoryKind::Multicast}, 1);
      },
      throws<Unavailable>("multicast needs"));
  const Region egm = benchmark().allocate({0, MemoryKind::Egm}, kOddBytes);
  const Region vulkan = benchmark().allocate({0, MemoryKind::Vulkan}, kOddBytes);
  for (const CopyType type : types()) {
    EXPECT_THAT(benchmark().run({{egm, own(), Direction::Write, type}}, quick)[0], is_sound());
    EXPECT_THAT(benchmark().run({{own(), egm, Direction::Read, type}}, quick)[0], is_sound());
    EXPECT_THAT(benchmark().run({{vulkan, own(), Direction::Write, type}}, quick)[0], is_sound());
  }
  EXPECT_THAT(
      [&] {
        benchmark().run({{vulkan, own(), Direction::Read}});
      },
      throws<Unavailable>("no CUDA memory"));
  EXPECT_THAT(benchmark().run({{near(), egm, Direction::Write, CopyType::Kernel}}, quick)[0],
              is_sound());
  EXPECT_THAT([&] { benchmark().run({{near(), egm}}); }, throws<Unavailable>("use a kernel"));
  const Region pageable = benchmark().allocate({}, kOddBytes);
  EXPECT_THAT(
      [&] {
        benchmark().run({{own(), pageable, Direction::Read, CopyType::Kernel}});
      },
      throws<Unavailable>("pin it"));
}

TEST(HostKinds, NumaNodesAndHugePagesAreWhatWasAskedFor) {
  Benchmark benchmark(Cluster::world(), {.device = Device::cpu()});
  const int node = benchmark.endpoints().at(0).numa_nodes.at(0);
  EXPECT_THROW(benchmark.allocate({.numa_node = 1000}, 1), Unavailable);
  try {
    const Region bound = benchmark.allocate({.numa_node = node}, kOddBytes);
    const Region huge = benchmark.allocate({.kind = MemoryKind::HugePages}, kOddBytes);
    EXPECT_EQ(bound.allocation().location().numa_node, node);
    EXPECT_NE(huge.allocation().pages(), Pages::Normal);
    EXPECT_THAT(benchmark.run({{huge, bound}}, {.samples = 1, .sample_time = {}})[0], is_sound());
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
}

TEST(RackMap, NamesEveryRankOnce) {
  const auto with = [](const std::map<std::string, std::vector<int>>& racks) {
    return [=] {
      return Benchmark(Cluster::world(), {Device::cpu(), racks}).endpoints().at(0).rack;
    };
  };
  EXPECT_EQ(with({{"left", {0}}, {"spare", {}}})(), "left");
  EXPECT_THAT(with({{"left", {0, 1}}}), throws<InvalidArgument>("lists rank 1"));
  EXPECT_THAT(with({{"left", {0}}, {"right", {0}}}), throws<InvalidArgument>("'left' and 'right'"));
  EXPECT_THAT(with({{"left", {}}}), throws<InvalidArgument>("rank 0 is in no rack"));
}

}  // namespace
}  // namespace cistern::test
