#include <cstdlib>
#include <random>

#include "partition/fixture.hpp"
#include "partition/okl/token.hpp"

namespace cistern::test {
namespace {

constexpr std::string_view kSeedKernel = R"okl(
#define N 8
#define AT(a, ...) a##_s[__VA_ARGS__]
#if defined(N) && N > 2 * 3
typedef struct { float x, v[2]; } P;
#elif 0
#endif
enum { A = 1 << 2, B };
const int table[2] = {1, 0x2};
void put(float* p, const P& q) { *p = q.v[1] > 0 ? (float)table[0] : sqrt(q.x); }
@kernel void k(const int n, @restrict const P* in, float* out) {
  const long m = n / 2 + sizeof(P);
  for (int b = 0; b < m; b += 2; @outer(0)) {
    @shared float q_s[N][N];
    @exclusive float r = 1, *own;
    #pragma unroll N
    for (int z = 0; z < B; ++z) {
      for (int j = 0; j < N; ++j; @inner(1)) for (int i = b; i <= b + 7; ++i; @inner(0)) {
        if (i >= n) continue;
        own = out + i;
        put(&AT(q, j)[i - b], in[i]);
        @atomic *own += r--;
      }
      @barrier();
      switch (z) { case A: out[b] = q_s[0][0]; break; default: do { } while (out[0] < 0); }
    }
  }
  for (int y = n; y > 0; --y; @tile(4, @outer, @inner)) for (int x = 0; x < n; x++; @tile(N, @outer, @inner)) out[x] = y;
}
)okl";

/// The seed with some of its tokens dropped, doubled, swapped or replaced by any bytes.
std::string mutant(const detail::okl::Tokens& seed, std::mt19937& random) {
  std::vector<std::string> words;
  for (const auto& token : seed)
    words.push_back((token.starts_line ? "\n" : token.after_space ? " " : "") + token.text);
  const auto any = [&]() -> std::string& { return words[random() % words.size()]; };
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const auto at = words.begin() + static_cast<std::ptrdiff_t>(random() % (words.size() - 30));
    switch (random() % 7) {
      case 0: at->clear(); break;
      case 1: *at += any(); break;
      case 2: std::swap(*at, any()); break;
      case 3: *at = std::string(1, static_cast<char>(1 + random() % 255)); break;
      case 4: std::fill_n(at, random() % 30, ""); break;
      case 5:
        any() +=
            std::accumulate(at, at + static_cast<std::ptrdiff_t>(random() % 30), std::string());
        break;
      default: *at = random() % 2 == 0 ? any() : " 9223372036854775807";
    }
  }
  return std::accumulate(words.begin(), words.end(), std::string());
}

/// CISTERN_FUZZ_ROUNDS explores further.
TEST(OklFuzz, EveryMutantIsTranslatedOrRefusedWithALine) {
  const char* wanted = std::getenv("CISTERN_FUZZ_ROUNDS");
  const int rounds = wanted != nullptr ? std::atoi(wanted) : 2000;
  EXPECT_EQ(translate_okl({std::string(kSeedKernel), "k"}, DeviceKind::Cpu).launches.size(), 2U);
  const detail::okl::Tokens seed = detail::okl::lex(kSeedKernel, {std::make_shared<std::string>()});
  std::mt19937 random(rounds);
  int translated = 0;
  for (int round = 0; round < rounds; ++round) {
    const KernelSource source = {.text = mutant(seed, random), .entry = "k", .file = "f"};
    try {
      translate_okl(source, round % 2 == 0 ? DeviceKind::Cpu : DeviceKind::Cuda);
      ++translated;
    } catch (const CompileError& error) {
      ASSERT_THAT(error.what(), testing::ContainsRegex("^f:[0-9]+: error: ")) << source.text;
    }
  }
  EXPECT_GT(translated, rounds / 100);
  EXPECT_LT(translated, rounds / 2);
}

}  // namespace
}  // namespace cistern::test
