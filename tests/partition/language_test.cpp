#include <cmath>

#include "partition/fixture.hpp"
#include "support/temp_folder.hpp"

// The C of OKL, and its preprocessor.

namespace cistern::test {
namespace {

using OklLanguage = OklFixture;
CISTERN_ON_EVERY_BACKEND(OklLanguage);

// The compiler of this test takes the same text for the plain functions.
#define CISTERN_BOTH(...) \
  __VA_ARGS__             \
  constexpr const char* kHelpers = #__VA_ARGS__;
// clang-format off
// NOLINTBEGIN
CISTERN_BOTH(
  typedef struct { double x, v[2]; } Point;
  enum Side { Left = 2, Right };
  const double kWeights[2][2] = {{0.5, -1.25}, {3, 1e-1}};
  double twice(double);
  float twice(float x, int n) { return n > 0 ? x * 2.f : -x; }
  double twice(double x) { return x + x; }
  void turn(Point* p, double& by) { p->v[1] = - -p->x * by--; (*p).x = sizeof(Point) + sizeof by; }
  double mix(int i, double x) {
    Point p = {x, {1, 2}};
    double by = x / 3, sum = 0;
    turn(&p, by);
    for (int a = 0, b = 5; a < b; ++a, --b) sum += kWeights[a & 1][b % 2] * (double)(a ^ ~b);
    switch (i % 4) {
      case Left: sum *= 1.1;
      /* falls through */ break;
      case Right: { sum -= static_cast<float>(x / 7); break; }
      default: do sum += 0x1p-3; while (sum < 4);
    }
    if (i << 1 > 9 && !(i % 3)) sum = -sum; else if (i == 'a') return 7; else sum += double(i) / 3;
    return sum + p.x * p.v[1] + twice(by) + twice(1.5f, i - 3) + sqrt(fabs(x)) + floor(x / 9) + fmax(x, 2);
  })
// NOLINTEND
// clang-format on

TEST_P(OklLanguage, GivesTheBitsOfPlainCode) {
  const OklKernel kernel = compile({std::string(kHelpers) + R"(
    @kernel void k(const int& n, double* restrict x) {
      const int all = n;
      for (int i = 0; i < all; ++i; @tile(32, @outer, @inner)) x[i] = mix(i, x[i]) + min(i, 2.5) + abs(-i) + sqrt(4) + rsqrt(0.25f);
    })"});
  std::vector<double> x = scattered(100);
  Buffer<double> values = to_device(x);
  kernel.launch({100, values}, stream());
  for (int i = 0; i < 100; ++i) x[i] = mix(i, x[i]) + std::fmin(i, 2.5) + i + 2 + 2;
  EXPECT_EQ(to_host(values), x);
}

TEST_P(OklLanguage, MacrosConditionsAndIncludesWorkInAFileAsWindowsSavesIt) {
  const TempFolder folder;
  folder.write("parts/sizes.h",
               "#pragma once\n#include <math.h>\n#include \"more.h\"\nconst int kOnce = 3;\n");
  folder.write("parts/more.h", "#ifndef MORE\n#define MORE 40\n#endif");
  const auto path = folder.write(
      "k.okl",
      "\xEF\xBB\xBF// G\xC3\xB6ttingen's\r\n#include \"parts/sizes.h\"\r\n#include "
      "\"parts/sizes.h\"\r\n"
      "#define JOIN(a, b) a##b\r\n#define SUM(first, ...) (first + add(__VA_ARGS__))\r\n"
      "#define SQUARE(x) \\ \r\n  ((x) * (x))\r\n#define value (value + 1)\r\n#define APPLY "
      "SQUARE\r\n"
      "#if defined(ORDER) && ORDER * 2 > 5 || defined MISSING\r\n#  define PICKED 100\r\n"
      "#elif 1 / 0\r\n it's not read\r\n#else\r\n#error no\r\n#endif\r\n"
      "int add(int a, int b) { return a + b; }\r\n"
      "@kernel void other(unknown_t* x) { { p_undefined; } }\r\n"
      "@kernel void JOIN(k, )(int* out) {\r\n#undef value\r\nconst int value = 7;\r\n#define value "
      "(value + 1)\r\n"
      "  for (int i = 0; i < 1; ++i; @tile(1, @outer, @inner))\r\n"
      "    out[i] = SUM(PICKED, JOIN(MO, RE), kOnce) + APPLY(SQUARE(1 + 1)) * value + JOIN(10, "
      "00);\r\n}");
  KernelSource source = read_kernel_source(path, "k");
  source.defines = {{"ORDER", "3"}};
  EXPECT_EQ(okl_kernel_names(source), (std::vector<std::string>{"other", "k"}));
  Buffer<int> out = zeros<int>(1);
  compile(source).launch({out}, stream());
  EXPECT_EQ(to_host(out).front(), 143 + 16 * 8 + 1000);
}

TEST_P(OklLanguage, AHelpersVariablesAreEachIterationsOwn) {
  const OklKernel kernel = compile({R"(
    double mixed(double x, int m) { double t[2]; t[m] = x; t[1 - m] = 2 * x; return t[m] + t[1 - m]; }
    void add(int* total) { @atomic *total += 2; }
    double half(double x) { return x / 2; }
    struct Point { double x[3]; };
    @kernel void k(const int n, const double* a, double* b) {
      for (int only = 0; only < 1; ++only; @outer) {
        const int2 at = {1, 0};
        double* second = b + at.x;
        int step = 0;
        step = 1;
        for (int i = 0; i < n; i += step; @inner) b[i] = mixed(a[i], i & 1);
        for (int i = 0; i < n; ++i; @inner) { int own = 1; add(&own); b[i] += half(own); }
        for (int i = 0; i < n - n; ++i; @inner) if (i < 64 / (n - 100001)) b[i] = 0;
        second[0] += 1;
      }
    }
    int half(int x) { return x / 2; })"});
  std::vector<double> expected = scattered(100'001);
  const Buffer<double> a = to_device(expected);
  Buffer<double> b = zeros(a.size());
  kernel.launch({a.size(), a, b}, stream());
  for (double& each : expected) each = 3 * each + 1.5;
  expected[1] += 1;
  EXPECT_EQ(to_host(b), expected);
}

TEST_P(OklLanguage, TheCompilersOwnErrorsNameTheUsersLine) {
  ModuleCache modules(device());
  const KernelSource source = {.text =
                                   "@kernel void k(int* x) {\nfor (int i = 0; i < 4; ++i; @tile(2, "
                                   "@outer, @inner)) {\n\n  x[i] = 1.5 % 2;\n}}",
                               .entry = "k",
                               .file = "mine.okl",
                               .line = 10};
  EXPECT_THAT([&] { OklKernel(modules, source); }, throws<CompileError>("mine.okl:13"));
}

}  // namespace
}  // namespace cistern::test
