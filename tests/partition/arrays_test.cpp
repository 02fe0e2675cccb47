#include <Eigen/Core>
#include <forward_list>

#include "partition/fixture.hpp"

// How arrays lie on the device, and get there and back.

namespace cistern::test {
namespace {

using RunnerArrays = OklFixture;
CISTERN_ON_EVERY_BACKEND(RunnerArrays);

using testing::ElementsAre;

TEST_P(RunnerArrays, HaveOneAllocationWithAlignedPartitions) {
  Partitions<float> u = scattered<float>({250, 375, 500}, 1);
  Runner runner(pool(), {{250, 375, 500}});
  const std::size_t before = pool().stats().buffers;
  runner.define(
      "k", {Param::input("A").bind(u).align(PartitionAlignment::CacheLine),
            Param::input("B").bind(u), Param::input("C").bind(u).align(PartitionAlignment::Page),
            Param::temp("T").type(DType::Int64).size(3).align(PartitionAlignment::Warp),
            Param::input("G").bind(u[1]).global()});
  EXPECT_EQ(pool().stats().buffers - before, 10U) << "the values and the offsets of each";
  EXPECT_THAT(runner.offsets("A"), ElementsAre(0, 1024 / 4, 2560 / 4, 4608 / 4));
  EXPECT_THAT(runner.offsets("B"), ElementsAre(0, 250, 625, 1125));
  EXPECT_THAT(runner.offsets("T"), ElementsAre(0, 16, 32, 48));
  EXPECT_THAT(runner.offsets("G"), ElementsAre(0, 0, 0, 375));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(runner.view<float>("C", 1).data()) % 4096, 0U);
  EXPECT_THAT(to_host(runner.view<std::int64_t>("T", 2)), ElementsAre(0, 0, 0));
}

TEST_P(RunnerArrays, MatricesAreTransposedOnTheWayInAndOut) {
  std::vector<int> by_rows = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  Eigen::MatrixXi frame = Eigen::MatrixXi::Constant(5, 6, -1);
  Runner runner(pool(), {{4}});
  PartitionedKernel in =
      runner.define("in", {Param::input("U").bind(StridedView(host_view(by_rows), {3, 4}))});
  PartitionedKernel out = runner.define("out", {Param::input("U").bind(frame.block(1, 1, 3, 4))});
  in.copy_to("U", stream());
  EXPECT_THAT(to_host(runner.view<int>("U")), ElementsAre(1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12));
  out.copy_back("U", stream());
  EXPECT_EQ(frame(2, 3), 7);
  EXPECT_EQ(frame.sum(), 78 - 18);
  const std::vector<int> expected = by_rows;
  std::ranges::fill(by_rows, 0);
  in.copy_back("U", stream());
  EXPECT_EQ(by_rows, expected);
}

TEST_P(RunnerArrays, OneViewOnTheHostMayHoldAllPartitions) {
  const std::vector<double> values = scattered(3 * 200);
  std::vector<double> back(values.size());
  Runner runner(pool(), {{130, 0, 70}});
  runner
      .define("in", {Param::input("U")
                         .bind(StridedView(host_view(values), {3, 200}))
                         .align(PartitionAlignment::Warp)})
      .copy_to("U", stream());
  EXPECT_EQ(to_host(runner.view<double>("U", 2))[4], values[200 + 131]);
  runner.define("out", {Param::input("U").bind(StridedView(host_view(back), {3, 200}))})
      .copy_back("U", stream());
  EXPECT_EQ(back, values);
}

TEST_P(RunnerArrays, AreFilledAPartitionAtATimeFromWhatIsBoundThen) {
  std::vector<double> values = {1, 2, 3};
  std::vector<std::span<double>> spans = {{values.data(), 1}, {values.data() + 1, 1}};
  Runner runner(pool(), {{1, 1}});
  PartitionedKernel kernel = runner.define("k", {Param::input("U").bind(spans)});
  spans[0] = {values.data() + 2, 1};
  kernel.copy_to("U", 0, stream());
  EXPECT_THAT(to_host(runner.view<const double>("U", 0)), ElementsAre(3));
  EXPECT_THAT([&] { kernel.copy_back("U", stream()); }, throws<InvalidState>("no values"));
  kernel.copy_to("U", 1, stream());
  runner.define("other", {Param::input("U").bind(host_view(values).slice(0, 2))})
      .copy_back("U", stream());
  EXPECT_THAT(values, ElementsAre(3, 2, 3));
}

TEST_P(RunnerArrays, MayComeInARangeThatHasNoSize) {
  const std::forward_list<std::vector<double>> partitions = {{1, 2}, {3}};
  Runner runner(pool(), {{2, 1}});
  runner.define("k", {Param::input("U").bind(partitions)}).copy_to("U", stream());
  EXPECT_THAT(to_host(runner.view<const double>("U", 0)), ElementsAre(1, 2));
  EXPECT_THAT(to_host(runner.view<const double>("U", 1)), ElementsAre(3));
}

TEST_P(RunnerArrays, OfTheFourTypesAreConverted) {
  Partitions<double> reals = {{0.1, -3e38}, {7}};
  Partitions<std::int64_t> longs = {{1, -2}, {INT32_MAX}};
  Partitions<int> ints = {{1, 2}, {3}};
  Partitions<float> floats = {{0.5F, 1}, {2}};
  Runner runner(pool(),
                {.elements = {2, 1}, .real_type = DType::Float32, .int_type = DType::Int32});
  PartitionedKernel kernel =
      runner.define("k", {Param::in_out("R").bind(reals).copy().convert(DType::Float32),
                          Param::in_out("L").bind(longs).copy().convert(DType::Int32),
                          Param::in_out("I").bind(ints).copy().convert(DType::Int64),
                          Param::in_out("F").bind(floats).copy().convert(DType::Float64),
                          Param::scalar("big").bind(1LL << 40).type(DType::Int64)});
  kernel.build(for_each_partition(R"(
    for (int e = 0; e < K[part]; ++e; @inner) {
      L_PART(part)[e] -= sizeof(*L_global) + sizeof(int_t);
      I_PART(part)[e] += big >> 39;
      F_PART(part)[e] *= sizeof(*F_global) + sizeof(real_t);
    })"));
  kernel.run(stream());
  EXPECT_EQ(reals, (Partitions<double>{{0.1F, -3e38F}, {7}}));
  EXPECT_EQ(longs, (Partitions<std::int64_t>{{-7, -10}, {INT32_MAX - 8}}));
  EXPECT_EQ(ints, (Partitions<int>{{3, 4}, {5}}));
  EXPECT_EQ(floats, (Partitions<float>{{6, 12}, {24}}));

  longs = {{1, 2}, {std::int64_t{1} << 31}};
  EXPECT_THAT([&] { kernel.run(stream()); },
              throws<InvalidArgument>("copy_to L: the value 2147483648 does not fit int32"));
  reals[0][0] = 1e39;
  EXPECT_THAT([&] { kernel.copy_to("R", stream()); },
              throws<InvalidArgument>("does not fit float32"));
  reals[0].pop_back();
  EXPECT_THAT([&] { kernel.run(stream()); },
              throws<InvalidArgument>("partition 0 size mismatch: expected 2, got 1"));
}

}  // namespace
}  // namespace cistern::test
