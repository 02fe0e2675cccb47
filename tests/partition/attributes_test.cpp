#include "partition/fixture.hpp"

// @shared, @exclusive and @atomic.

namespace cistern::test {
namespace {

using OklAttributes = OklFixture;
CISTERN_ON_EVERY_BACKEND(OklAttributes);

TEST_P(OklAttributes, ASharedReductionOverAThousandAndTwentyFourLanes) {
  const OklKernel kernel = compile({.text = R"(
    @kernel void k(const int blocks, const int n, @restrict const dfloat* x, @restrict dfloat* sums) {
      for (int b = 0; b < blocks; ++b; @outer(0)) {
        @shared volatile dfloat partial[p_block];
        for (int t = 0; t < p_block; ++t; @inner(0)) {
          dfloat sum = 0;
          for (int i = b * p_block + t; i < n; i += blocks * p_block) sum += x[i];
          partial[t] = sum;
        }
        for (int half = p_block / 2; half > 0; half >>= 1) {
          for (int t = 0; t < p_block; ++t; @inner(0)) if (t < half) partial[t] += partial[t + half];
        }
        @barrier("local");
        sums[b] += partial[0];
      }
    })",
                                    .defines = {{"dfloat", "double"}, {"p_block", "1024"}}});
  const std::vector<double> x = scattered(20'000);
  std::vector<double> expected(7);
  for (std::size_t i = 0; i < x.size(); ++i) expected[i / 1024 % 7] += x[i];
  const Buffer<double> in = to_device(x);
  Buffer<double> sums = zeros(7);
  kernel.launch({7, x.size(), in, sums}, stream());
  EXPECT_EQ(to_host(sums), expected);
}

TEST_P(OklAttributes, ExclusiveValuesLiveAcrossTheBarriersOfASerialLoop) {
  // Each thread of a layer holds a pencil of a cube, and the layers pass through shared memory.
  constexpr int kSide = 32;
  constexpr int kDepth = 3;
  const OklKernel kernel =
      compile({.text = R"(
    #define FOR_LAYER for (int j = 0; j < N; ++j; @inner(1)) for (int i = 0; i < N; ++i; @inner(0))
    double across(@shared const double layer[N][N], const int i, const int j) { return layer[i][j] - layer[j][(i + 1) % N]; }

    @kernel void k(const int elements, @restrict double* q) {
      for (int e = 0; e < elements; ++e; @outer) {
        @shared double layer[N][N];
        @exclusive double pencil[DEPTH], running = 5;
        @exclusive double* own;
        FOR_LAYER {
          own = q + (e * DEPTH * N + j) * N + i;
          #pragma unroll DEPTH
          for (int z = 0; z < DEPTH; ++z) pencil[z] = own[z * N * N];
        }
        #pragma unroll
        for (int z = 0; z < DEPTH; ++z) {
          FOR_LAYER layer[j][i] = pencil[z];
          FOR_LAYER pencil[z] = running += across(layer, i, j);
        }
        for (int i = 0; i < N; ++i; @inner(0)) pencil[0] += 1000;
        FOR_LAYER for (int z = 0; z < DEPTH; ++z) own[z * N * N] = pencil[z];
      }
    })",
               .defines = {{"N", std::to_string(kSide)}, {"DEPTH", std::to_string(kDepth)}}});
  constexpr int kLayer = kSide * kSide;
  const std::vector<double> q = scattered(5 * kDepth * kLayer);
  std::vector<double> expected(q.size());
  for (int column = 0; column < 5 * kLayer; ++column) {
    const int i = column % kSide;
    const int j = column / kSide % kSide;
    double running = 5;
    for (int z = 0; z < kDepth; ++z) {
      const int layer = (column / kLayer * kDepth + z) * kLayer;
      running += q[layer + i * kSide + j] - q[layer + j * kSide + (i + 1) % kSide];
      expected[layer + j * kSide + i] = running + (z == 0 && j == 0 ? 1000 : 0);
    }
  }
  Buffer<double> values = to_device(q);
  kernel.launch({5, values}, stream());
  EXPECT_EQ(to_host(values), expected);
}

TEST_P(OklAttributes, TheLanesOfExclusiveMayFollowFromArguments) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const int n, const int width, int* x) {
      for (int first = 0; first < n; first += width; @outer) {
        @exclusive int kept;
        for (int i = first; i < first + width; ++i; @inner) kept = x[2 * first + width - 1 - i];
        for (int i = first; i < first + width; ++i; @inner) x[i] = kept;
      }
    })"});
  for (const int width : {1, 100, 1024}) {
    std::vector<int> x = scattered<int>(3 * width);
    Buffer<int> values = to_device(x);
    kernel.launch({3 * width, width, values}, stream());
    for (auto first = x.begin(); first != x.end(); first += width)
      std::reverse(first, first + width);
    EXPECT_EQ(to_host(values), x);
  }
  Buffer<int> values = zeros<int>(1025);
  EXPECT_THAT(
      [&] {
        kernel.launch({1025, 1025, values}, stream());
      },
      throws<InvalidArgument>("at most 1024 trips, not 1025"));
}

TEST_P(OklAttributes, AtomicUpdatesLoseNothing) {
  const OklKernel kernel = compile({R"(
    void count(long* total) { @atomic ++*total; }
    @kernel void k(const int n, const int* x, double* sums, float* fewer, long* counts, unsigned* bits) {
      for (int first = 0; first < n; first += 300; @outer) {
        @shared int odd;
        odd = 0;
        for (int i = first; i < first + 300; ++i; @inner) {
          @atomic sums[i % 3] += x[i];
          @atomic fewer[0] -= 0.5;
          @atomic { bits[0] ^= x[i] * 40503u; }
          @atomic bits[1] -= 1u;
          @atomic odd += x[i] & 1;
          count(counts);
        }
        @atomic counts[1] += odd;
      }
    })"});
  const std::vector<int> x = scattered<int>(30'000);
  std::vector<double> sums(3);
  std::vector<std::int64_t> counts = {30'000, 0};
  std::vector<unsigned> bits = {0, 0U - 30'000U};
  for (std::size_t i = 0; i < x.size(); ++i) {
    sums[i % 3] += x[i];
    counts[1] += x[i] & 1;
    bits[0] ^= x[i] * 40503U;
  }
  const Buffer<int> in = to_device(x);
  Buffer<double> got_sums = zeros(3);
  Buffer<float> got_fewer = zeros<float>(1);
  Buffer<std::int64_t> got_counts = zeros<std::int64_t>(2);
  Buffer<unsigned> got_bits = zeros<unsigned>(2);
  kernel.launch({x.size(), in, got_sums, got_fewer, got_counts, got_bits}, stream());
  EXPECT_EQ(to_host(got_sums), sums);
  EXPECT_EQ(to_host(got_fewer), std::vector{-15'000.0F});
  EXPECT_EQ(to_host(got_counts), counts);
  EXPECT_EQ(to_host(got_bits), bits);
}

}  // namespace
}  // namespace cistern::test
