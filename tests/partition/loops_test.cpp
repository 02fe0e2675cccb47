#include "partition/fixture.hpp"

namespace cistern::test {
namespace {

using OklLoops = OklFixture;
CISTERN_ON_EVERY_BACKEND(OklLoops);

TEST_P(OklLoops, ThreeAxesOfEachVisitEveryIndexOnce) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const int n, @restrict int* visits) {
      for (int c = 0; c < 2; ++c; @outer(2))
        for (int b = 0; b < n; ++b; @outer(0)) {
          const int base = (c * n + b) * 3;
          for (int a = 0; a < 3; ++a; @outer(1))
            for (int z = 0; z < 4; ++z; @inner(2))
              for (int y = 0; y < 5; ++y; @inner)
                for (int x = 0; x < 6; ++x; @inner) {
                  const int at = (((base + a) * 4 + z) * 5 + y) * 6 + x;
                  visits[at] += at + 1;
                }
        }
    })"});
  for (const int n : {0, 1, 700}) {
    Buffer<int> visits = zeros<int>(720 * n);
    kernel.launch({n, visits}, stream());
    std::vector<int> expected(visits.size());
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_EQ(to_host(visits), expected);
  }
}

TEST_P(OklLoops, CountAsPlainLoopsDo) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const long first, const unsigned last, const int step, const float edge, int* out) {
      @outer for (long b = 3; b >= 0; b--) {
        int* row = out + b * 400;
        for (long i = first; i <= last; i += step; @inner) row[i] += 1;
        for (unsigned i = last; i > 0; i = i - 1; @inner) row[100 + i] += 2;
        for (short i = -3; edge > i; ++i; @inner) row[203 + i] += 3;
        for (int i = 0; i < 100; ++i; @inner) {
          if (i >= last - b) continue;
          if (i % 2 == 0) continue;
          row[300 + i] += 4;
        }
      }
    })"});
  for (const auto& [first, last, step, edge] :
       {std::tuple(2, 98, 3, 7.5F), {9, 8, 1, -3.0F}, {8, 8, 50, 4.0F}}) {
    std::vector<int> expected(1600);
    for (int b = 0; b < 4; ++b) {
      for (int i = first; i <= last; i += step) expected[b * 400 + i] = 1;
      for (int i = last; i > 0; --i) expected[b * 400 + 100 + i] = 2;
      for (int i = -3; edge > static_cast<float>(i); ++i) expected[b * 400 + 203 + i] = 3;
      for (int i = 1; i < last - b; i += 2) expected[b * 400 + 300 + i] = 4;
    }
    Buffer<int> out = zeros<int>(1600);
    kernel.launch({first, last, step, edge, out}, stream());
    EXPECT_EQ(to_host(out), expected);
  }
  Buffer<int> out = zeros<int>(1600);
  EXPECT_THAT(
      [&] {
        kernel.launch({0, 5, 0, 0.0, out}, stream());
      },
      throws<InvalidArgument>("k:5 has a step of 0"));
}

TEST_P(OklLoops, TilesStopAtTheLimit) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const int rows, const int columns, const int size, @global int* out) {
      for (int y = 0; y < rows; ++y; @tile(8, @outer(1), @inner(1)))
        for (int x = 0; x < columns; ++x; @tile(16, @outer(0), @inner(0), check = false))
          out[y * columns + x] += y * 1000 + x;
      for (int i = rows * columns - 1; i >= 0; i -= 2; @tile(size, @outer, @inner)) out[i] = -out[i];
    })"});
  for (const auto& [rows, columns, size] :
       {std::tuple(1, 1, 256), {37, 211, 100}, {64, 32, 2000}}) {
    std::vector<int> expected(rows * columns + 50);
    for (int i = 0; i < rows * columns; ++i)
      expected[i] = (i / columns * 1000 + i % columns) * ((rows * columns - i) % 2 == 1 ? -1 : 1);
    Buffer<int> out = zeros<int>(expected.size());
    kernel.launch({rows, columns, size, out}, stream());
    EXPECT_EQ(to_host(out), expected);
  }
}

TEST_P(OklLoops, BoundsMayComeFromMemoryAndBeOfAnySize) {
  const OklKernel kernel = compile({R"(
    @kernel void k(@restrict const int* count, @restrict const int* starts, @restrict int* owner) {
      for (int row = 0; row < count[0]; ++row; @outer)
        for (int field = 0; field < 2; ++field; @inner(1))
          for (int i = starts[row]; i < starts[row + 1]; ++i; @inner(0)) owner[2 * i + field] += row + field;
    })"});
  std::vector<int> starts = {0, 5, 5, 70'000};
  while (starts.size() < 3000)
    starts.push_back(starts.back() + static_cast<int>(starts.size() % 3));
  std::vector<int> expected;
  for (int row = 0; row + 1 < std::ssize(starts); ++row) {
    for (int i = starts[row]; i < starts[row + 1]; ++i)
      expected.insert(expected.end(), {row, row + 1});
  }
  const Buffer<int> count = to_device(std::vector{static_cast<int>(starts.size()) - 1});
  const Buffer<int> on_device = to_device(starts);
  Buffer<int> owner = zeros<int>(expected.size());
  kernel.launch({count, on_device, owner}, stream());
  EXPECT_EQ(to_host(owner), expected);
}

TEST_P(OklLoops, OneOuterIterationMayBeLong) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const int n, @restrict const double* x, @restrict double* y) {
      for (int only = 0; only < 1; ++only; @outer)
        for (int field = 0; field < 3; ++field; @inner)
          for (int i = 0; i < n; ++i; @inner) y[field * n + i] += x[i] + field;
    })"});
  const std::vector<double> x = scattered(100'003);
  std::vector<double> expected;
  for (int field = 0; field < 3; ++field) {
    for (const double each : x) expected.push_back(each + field);
  }
  const Buffer<double> in = to_device(x);
  Buffer<double> out = zeros(expected.size());
  kernel.launch({x.size(), in, out}, stream());
  EXPECT_EQ(to_host(out), expected);
}

TEST_P(OklLoops, WhatIsReadAroundThemCannotBeWrittenUnderAnotherName) {
  const OklKernel kernel = compile({R"(
    @kernel void k(const double* pivots, const double* a, double* b) {
      for (int only = 0; only < 1; ++only; @outer)
        for (int j = 0; j < 2; ++j; @inner) {
          const double pivot = pivots[2 * j];
          for (int i = 0; i < 2; ++i; @inner) b[2 * j + i] = a[2 * j + i] / pivot;
        }
    })"});
  Buffer<double> a = to_device<double>({2, 4, 5, 15});
  const Buffer<double> pivots = to_device<double>({2, 0, 5});
  EXPECT_THAT(
      [&] {
        kernel.launch({a, a, a}, stream());
      },
      throws<InvalidArgument>("'pivots' is read outside"));
  kernel.launch({pivots, a, a}, stream());
  EXPECT_EQ(to_host(a), (std::vector<double>{1, 2, 1, 3}));
}

TEST_P(OklLoops, ALaunchIsChecked) {
  const OklKernel kernel =
      compile({"@kernel void k(int n, float* x) { for (int i = 0; i < n; ++i; @tile(4, @outer, "
               "@inner)) x[i] = 1; }"});
  Buffer<double> x = zeros(4);
  EXPECT_THAT([&] { kernel.launch({4}, stream()); },
              throws<InvalidArgument>("takes 2 arguments, not 1"));
  EXPECT_THAT(
      [&] {
        kernel.launch({4, x}, stream());
      },
      throws<InvalidArgument>("argument 2: the kernel takes float32*"));
  EXPECT_EQ(kernel.name(), "k");
  EXPECT_THAT(kernel.source(),
              testing::HasSubstr(on_gpu() ? "__launch_bounds__(4)" : "#pragma omp simd"));
}

}  // namespace
}  // namespace cistern::test
