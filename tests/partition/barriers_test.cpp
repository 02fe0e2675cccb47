#include "partition/fixture.hpp"

// What one inner loop has written, the next sees, however many threads and blocks a partition has.

namespace cistern::test {
namespace {

using OklBarriers = OklFixture;
CISTERN_ON_EVERY_BACKEND(OklBarriers);

std::vector<std::size_t> uneven_partitions() {
  std::vector<std::size_t> elements = {150'000, 0, 1, 40'001};
  while (elements.size() < 1500) elements.push_back(elements.size() % 7);
  return elements;
}

TEST_P(OklBarriers, PartitionsOfAnySizeRotateInASerialLoop) {
  for (const std::vector<std::size_t>& elements :
       {uneven_partitions(), {60'000, 60'001, 59'999, 60'000}}) {
    Partitions<int> u = scattered<int>(elements, 1);
    Partitions<int> scratch = u;
    Partitions<int> expected = u;
    Runner runner(pool(), {elements});
    PartitionedKernel kernel =
        runner.define("k", {Param::in_out("U").bind(u).copy(), Param::output("T").bind(scratch),
                            Param::scalar("steps").bind(3)});
    kernel.build(for_each_partition(R"(
      const int n = K[part];
      for (int step = 0; step < steps; ++step) {
        for (int e = 0; e < KpartMax; ++e; @inner) if (e < n) T_PART(part)[e] = U_PART(part)[(e + n / 3) % n];
        for (int e = 0; e < n; ++e; @inner) U_PART(part)[n - 1 - e] = T_PART(part)[e] + step;
      })"));
    for (int run = 0; run < 2; ++run) {
      kernel.run(stream());
      for (std::vector<int>& each : expected) {
        for (int step = 0; step < 3; ++step) {
          std::rotate(each.begin(), each.begin() + std::ssize(each) / 3, each.end());
          std::ranges::reverse(each);
          for (int& value : each) value += step;
        }
      }
      ASSERT_EQ(u, expected);
    }
  }
}

TEST_P(OklBarriers, StatementsBetweenInnerLoopsHappenOnceAndInOrder) {
  const std::vector<std::size_t> elements = {90'000, 3, 50'000};
  Partitions<> u = scattered(elements, 1);
  std::vector<int> rounds(3);
  Partitions<> expected = u;
  Runner runner(pool(), {elements});
  runner
      .define("k", {Param::in_out("U").bind(u).copy(),
                    Param::in_out("Rounds").bind(rounds).global().copy()})
      .build(for_each_partition(R"(
        real_t* u = U_PART(part);
        real_t last = u[K[part] - 1];
        while (Rounds_global[part] < 2 + part) {
          for (int e = 0; e < K[part]; ++e; @inner) u[e] += last;
          last = u[0];
          if (last > 0) u[1] -= last;
          ++Rounds_global[part];
        })"))
      .run(stream());
  for (int part = 0; part < 3; ++part) {
    std::vector<double>& each = expected[part];
    double last = each.back();
    for (int round = 0; round < 2 + part; ++round) {
      for (double& value : each) value += last;
      last = each[0];
      if (last > 0) each[1] -= last;
    }
  }
  EXPECT_EQ(u, expected);
  EXPECT_EQ(rounds, (std::vector{2, 3, 4}));
}

TEST_P(OklBarriers, InnerLoopsWithinOneFollowEachOther) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const int rows, int* x, int* y) {
      for (int b = 0; b < 2; ++b; @outer) {
        for (int j = b * rows; j < (b + 1) * rows; ++j; @inner) {
          const int first = x[j * 70];
          for (int i = 0; i < 70; ++i; @inner) x[j * 70 + i] -= first;
          for (int i = 0; i < 70; ++i; @inner) y[j * 70 + i] = x[j * 70 + 69 - i];
          y[j * 70] += 1;
        }
      }
    })"});
  const std::vector<int> x = scattered<int>(2 * 300 * 70);
  std::vector<int> expected(x.size());
  for (std::size_t at = 0; at < x.size(); ++at)
    expected[at] = x[at / 70 * 70 + 69 - at % 70] - x[at / 70 * 70] + (at % 70 == 0 ? 1 : 0);
  Buffer<int> in = to_device(x);
  Buffer<int> out = zeros<int>(x.size());
  kernel.launch({300, in, out}, stream());
  EXPECT_EQ(to_host(out), expected);
}

TEST_P(OklBarriers, AKernelWithSharedMemoryTakesPartitionsOfAnySize) {
  const std::vector<std::size_t> elements = {5000, 0, 17};
  const Partitions<> u = scattered(elements, 1);
  std::vector<double> sums(3, -1);
  Runner runner(pool(), {elements});
  runner
      .define("k", {Param::input("U").bind(u).copy_to(),
                    Param::output("S").bind(sums).global().copy_back()})
      .build(for_each_partition(R"(
        @shared real_t sum;
        sum = 0;
        for (int e = 0; e < KpartMax; ++e; @inner) if (e < K[part]) @atomic sum += U_PART(part)[e];
        S_global[part] = sum;)"))
      .run(stream());
  for (int part = 0; part < 3; ++part)
    EXPECT_EQ(sums[part], std::reduce(u[part].begin(), u[part].end()));
}

}  // namespace
}  // namespace cistern::test
