#include "command.hpp"

namespace cistern::test {
namespace {

class OklCommand : public testing::Test {
 protected:
  OklCommand() {
    folder.write("my kernels.okl", R"(#include "value.h"
@kernel void fill(const int n, dfloat* x) {
  for (int i = 0; i < n; ++i; @tile(BLOCK, @outer, @inner)) x[i] = VALUE;
}
@kernel void clear(int* x) {
  for (int i = 0; i < 9; ++i; @tile(3, @outer, @inner)) x[i] = WRONG % 2;
})");
    folder.write("headers/value.h", "#define VALUE 4.5\n");
  }

  Result okl(const std::string& options) const {
    return shell(folder,
                 "cistern okl -D dfloat=float -DBLOCK=64 -I headers 'my kernels.okl' " + options);
  }

  const TempFolder folder;
};

TEST_F(OklCommand, PrintsEachKernelForEitherTarget) {
  using testing::HasSubstr;
  EXPECT_THAT(okl("-D WRONG").out,
              AllOf(HasSubstr("// fill, for cpu"), HasSubstr("#pragma omp simd"),
                    HasSubstr("x[i] = 1 % 2;")));
  EXPECT_THAT(okl("--target cuda --kernel fill").out,
              AllOf(HasSubstr("__launch_bounds__(64) fill(const int n, float* x"),
                    Not(HasSubstr("clear"))));
}

TEST_F(OklCommand, CompilesWithNoGpu) {
  for (const std::string target : {"cpu", "cuda"}) {
    const Result result = okl("--compile -D WRONG=1.5 --target " + target);
    if (result.err.find("no CUDA backend") != std::string::npos) GTEST_SKIP() << result.err;
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.out, "fill: compiled for " + target + '\n');
    EXPECT_THAT(result.err, testing::HasSubstr("\nmy kernels.okl:6"));
  }
}

TEST_F(OklCommand, NamesWhatIsWrong) {
  EXPECT_TRUE(fails(okl(""), 1, "my kernels.okl:6: error: 'WRONG' is not declared"));
  EXPECT_TRUE(fails(okl("--kernel absent"), 1, "there is fill, clear"));
  EXPECT_TRUE(fails(okl("--target metal"), 2, "use cpu or cuda"));
  EXPECT_TRUE(fails(okl("-D 'a b=1'"), 2, "needs a plain name"));
  EXPECT_TRUE(fails(shell(folder, "cistern okl headers/value.h"), 1, "it has no @kernel"));
  EXPECT_TRUE(fails(shell(folder, "cistern okl absent.okl"), 1, "cannot read absent.okl"));
}

}  // namespace
}  // namespace cistern::test
