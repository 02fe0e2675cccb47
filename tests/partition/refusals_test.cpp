#include "partition/fixture.hpp"

namespace cistern::test {
namespace {

struct Refusal {
  std::string text;
  const char* reason;
};

/// The fault is on the second line of what `wrap` makes of each text.
void expect_refusals(std::string_view before, std::string_view after,
                     const std::vector<Refusal>& refusals) {
  for (const auto& [text, reason] : refusals) {
    const KernelSource source = {
        .text = fmt::format("{}\n{}\n{}", before, text, after), .entry = "k", .file = "my.okl"};
    for (const DeviceKind target : {DeviceKind::Cpu, DeviceKind::Cuda}) {
      EXPECT_THAT([&] { translate_okl(source, target); },
                  testing::ThrowsMessage<CompileError>(
                      AllOf(testing::StartsWith("my.okl:2: error: "), testing::HasSubstr(reason))))
          << text.substr(0, 200);
    }
  }
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

const std::string kHead =
    "void set(int* p) { *p = 1; } void bump(int& r) { ++r; } @kernel void k(const int n, int* x, "
    "int* y) {";
const std::string kOuter = "for (int b = 0; b < n; ++b; @outer) {";
const std::string kInner = "for (int i = 0; i < 8; ++i; @inner) ";

TEST(OklRefuses, InAnInnerLoop) {
  expect_refusals(
      kHead + kOuter + kInner + '{', "}}}",
      {{"break;", "cannot break"},
       {"return;", "cannot return"},
       {"@barrier;", "cannot be within an @inner loop"},
       {"@shared int s[8];", "before the @inner loop"},
       {"goto end;", "'goto' is not"},
       {"x[threadIdx.x] = 1;", "'threadIdx' is not declared"},
       {"__syncthreads();", "'__syncthreads' is not supported"},
       {"dfloat a = 1;", "'dfloat' is not a type"},
       {"auto a = 1;", "'auto' is not supported"},
       {"static int calls;", "must be const"},
       {"long double a;", "no long double"},
       {"int** p;", "pointers to pointers"},
       {"*(int*)n = 1;", "only a pointer can be cast"},
       {"@atomic x[0] = x[0] + 1;", "one update"},
       {"@atomic { x[0] += 1; x[1] += 1; }", "one update"},
       {"int* p @dim(2, 2) = x;", "@dim is not supported"},
       {"x[i] = 1 \xE2\x88\x92 2;", "outside ASCII"},
       {"x[i] = \x1B[0m1;", "control character"},
       {"set(x, 1);", "no function 'set' with 2"},
       {"int okl_team;", "reserved"},
       {"for (int c = 0; c < 2; ++c; @outer) {}", "cannot be within an @inner loop"},
       {"x[0] = " + repeated("(", 300) + "1" + repeated(")", 300) + ";", "nested more than 256"},
       {"x[0] = 1" + repeated(" + 1", 1001) + ";", "more than 1000 operators"}});
}

TEST(OklRefuses, InAnOuterLoop) {
  expect_refusals(
      kHead + kOuter + "int sum = 0, few[2]; int* alias = few; @exclusive int own;",
      kInner + "x[i] = 0; }}",
      {{kInner + "sum += x[i];", "writes 'sum'"},
       {kInner + "alias[i % 2] = 1;", "writes 'few'"},
       {kInner + "set(&sum);", "writes 'sum'"},
       {kInner + "bump(few[0]);", "writes 'few'"},
       {kInner + "{ int* p = y; for (;;) { *p = 1; p = alias; } }", "writes 'few'"},
       {kInner + "(i > 1 ? x[0] : sum) = 1;", "writes 'sum'"},
       {kInner + "++i;", "writes 'i'"},
       {"own = 1;", "only an innermost @inner loop"},
       {"sum = x[0]++;", "changes nothing else"},
       {"if (x[0]++) { " + kInner + "y[i] = 0; }", "changes nothing else"},
       {"for (int i = 0; i < x[0]; ++i; @inner) x[i] = 0;", "what its own bounds read"},
       {"for (int i = 0; i != 8; ++i; @inner) {}", "compares 'i'"},
       {"for (int i = 1; i < 8; i *= 2; @inner) {}", "towards its limit"},
       {"for (int i = 0; i < 8; --i; @inner) {}", "towards its limit"},
       {"for (float i = 0; i < 8; ++i; @inner) {}", "one integer"},
       {"for (int i = 0; i < 8; ++i; @inner(3)) {}", "0, 1 or 2"},
       {"for (int j = 0; j < 8; ++j; @inner(0)) " + kInner + "{}", "same axis"},
       {"for (int j = 0; j < 8; ++j; @inner) { " + kInner + "own = 1; " + kInner + "x[i] = own; }",
        "at most one other"},
       {"@shared int s = 0;", "no initial value"},
       {"if (n > 1) for (int c = 0; c < 2; ++c; @outer) {}", "stands directly"}});
}

TEST(OklRefuses, InAKernel) {
  const std::string inner = kInner + "x[i] = 0; }";
  expect_refusals(
      kHead, kOuter + inner + '}',
      {{"y[0] = 1;", "only declarations"},
       {"const int first = x[0];", "cannot read 'x'"},
       {kInner + "{}", "belongs in the innermost @outer"},
       {"@shared int s[4];", "in the innermost @outer"},
       {kOuter + "y[b] = 1; }", "needs an @inner"},
       {"int total = 0; " + kOuter + "total += 1; " + inner, "writes 'total'"},
       {"for (int b = 0; b < x[0]; ++b; @outer) { " + inner, "cannot read 'x'"},
       {kOuter + "@exclusive int e; for (int i = 0; i < 1025; ++i; @inner) e = 1; }",
        "at most 1024 trips"},
       {"for (int i = 0; i < n; ++i; @tile(0, @outer, @inner)) {}", "must be positive"}});
}

TEST(OklRefuses, InAFile) {
  expect_refusals("#define F(a) a", kHead + kOuter + kInner + "x[i] = 0; }}",
                  {{"int counter;", "must be const"},
                   {"template <class T> T f(T x);", "'template' is not supported"},
                   {"struct S { int* p; };", "cannot hold a pointer"},
                   {"void f() { " + kInner + "{} }", "helper function cannot"},
                   {"@kernel int g() {}", "returns void"},
                   {"#pragma omp parallel", "#pragma omp is not supported"},
                   {"#include \"absent.h\"", "no include folder has \"absent.h\""},
                   {"#error too soon", "too soon"},
                   {"#if 1", "has no #endif"},
                   {"#else", "has no #if"},
                   {"#if 1.5", "not an integer constant"},
                   {"const int c = F(1, 2);", "takes 1 arguments, not 2"},
                   {"/* no end", "has no end"}});
  expect_refusals("",
                  "@kernel void k(int* x) { for (int i = 0; i < 4; ++i; @tile(2, @outer, @inner)) "
                  "x[i] = f(i); }",
                  {{"int f(int n) { return n > 0 ? f(n - 1) : 0; }", "calls itself"}});
  expect_refusals("", "",
                  {{"@kernel void other() {}", "no @kernel named 'k'; there is other"},
                   {"@kernel void k() {}", "needs an @outer"}});
}

TEST(OklRefuses, MacrosThatGrowWithoutBound) {
  std::string text = "#define M0 x\n";
  for (int i = 1; i < 60; ++i) text += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
  EXPECT_THAT([&] { okl_kernel_names({text + "M59"}); }, throws<CompileError>("expand to over"));
}

}  // namespace
}  // namespace cistern::test
