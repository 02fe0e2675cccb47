#include <cmath>
#include <random>

#include "partition/fixture.hpp"
#include "partition/okl/translation.hpp"

namespace cistern::test {
namespace {

template <class T>
struct TestMatrix {
  /// About one value in `spacing` is not zero.
  TestMatrix(std::size_t height, std::size_t width, unsigned spacing = 1)
      : rows(height), columns(width) {
    std::mt19937 random(static_cast<unsigned>(rows * 1000 + columns));
    while (values.size() < rows * columns)
      values.push_back(random() % spacing == 0 ? std::uniform_real_distribution<T>(-1, 1)(random)
                                               : 0);
  }

  StridedView<const T> view() const { return {host_view(values), {rows, columns}}; }

  /// The documented order, with one rounding a product.
  std::vector<T> times(const std::vector<T>& in) const {
    std::vector<T> out;
    for (std::size_t first = 0; first < in.size(); first += columns) {
      for (std::size_t i = 0; i < rows; ++i) {
        T& sum = out.emplace_back();
        for (std::size_t j = 0; j < columns; ++j) {
          if (const T factor = values[i * columns + j]; factor != 0)
            sum = std::fma(factor, in[first + j], sum);
        }
      }
    }
    return out;
  }

  std::size_t rows;
  std::size_t columns;
  std::vector<T> values;
};

class Matmul : public OklFixture {
 protected:
  /// W = A U + B U, with A static and B on the device.
  template <class T>
  void check(const TestMatrix<T>& matrix, const std::vector<std::size_t>& elements,
             std::string_view before = "") {
    SCOPED_TRACE(fmt::format("{} x {}", matrix.rows, matrix.columns));
    const Partitions<T> u = scattered<T>(elements, matrix.columns);
    Partitions<T> w = scattered<T>(elements, matrix.rows);
    Runner runner(pool(), {elements, dtype_of<T>()});
    runner
        .define("k", {Param::input("U").bind(u).copy_to(), Param::in_out("W").bind(w).copy(),
                      Param::input("A").bind(matrix.view()).to_matrix().as_static(),
                      Param::input("B").bind(matrix.view()).to_matrix().copy_to()})
        .build(for_each_partition(std::string(before) +
                                  "MATMUL_A(U_PART(part), W_PART(part), "
                                  "K[part]);\nMATMUL_ADD_B(U_PART(part), W_PART(part), K[part])"))
        .run(stream());
    for (std::size_t p = 0; p < elements.size(); ++p) {
      std::vector<T> expected = matrix.times(u[p]);
      for (T& each : expected) each += each;
      ASSERT_EQ(w[p], expected) << "partition " << p;
    }
  }

  const std::vector<std::size_t> uneven = {1301, 0, 1, 33};
};
CISTERN_ON_EVERY_BACKEND(Matmul);

TEST_P(Matmul, GivesTheSameBitsInAnyShape) {
  for (const auto& [rows, columns] : {std::pair(1, 3), {10, 10}, {35, 21}, {56, 56}})
    check(TestMatrix<double>(rows, columns), uneven);
  for (const auto& [rows, columns] : {std::pair(3, 7), {20, 20}})
    check(TestMatrix<float>(rows, columns), uneven);
}

TEST_P(Matmul, TakesMatricesTooLargeForConstantAndSharedMemory) {
  check(TestMatrix<double>(91, 91), uneven);
  check(TestMatrix<float>(150, 140), {70});
}

TEST_P(Matmul, WorksBesideSharedAndExclusiveVariables) {
  check(TestMatrix<double>(20, 20), uneven,
        "@shared int s[9]; for (int i = 0; i < 9; ++i; @inner) s[i] = i;\n");
  check(TestMatrix<double>(6, 4), {9, 0, 300},
        "@exclusive int e; const int n = K[part]; for (int i = 0; i < n; ++i; @inner) e = i;\n");
}

TEST_P(Matmul, AStaticMatrixDropsItsZerosAlsoInPlace) {
  // The sparse one is written out, and the others take vectors or tensor cores.
  for (const auto& [side, spacing] : {std::pair(24, 10U), {12, 2U}, {60, 2U}}) {
    TestMatrix<double> matrix(side, side, spacing);
    for (std::size_t i = 0; i < matrix.rows; ++i) matrix.values[i * side + 2] = 0;
    std::vector<double> u = scattered(100 * matrix.columns);
    u[17 * side + 2] = NAN;
    u[99 * side + 2] = INFINITY;
    const std::vector<double> expected = matrix.times(u);
    Runner runner(pool(), {{100}});
    PartitionedKernel kernel =
        runner.define("k", {Param::in_out("U").bind(u).copy(),
                            Param::input("A").bind(matrix.view()).to_matrix().as_static()});
    kernel.build(for_each_partition("MATMUL_A(U_PART(part), U_PART(part), K[part]);"))
        .run(stream());
    EXPECT_EQ(u, expected) << side;
    if (spacing != 10) continue;
    EXPECT_THAT(kernel.source(),
                AllOf(testing::HasSubstr("x[3]"), Not(testing::HasSubstr("x[2]"))));
  }
}

TEST(MatmulCode, CompilesForEachGenerationOfGpu) {
  const KernelSource source =
      for_each_partition("@multiply(false, A, U, U, 9) @multiply(true, B, U, U, 9)");
  for (const int capability : {75, 80, 90}) {
    const detail::okl::Translation translation = detail::okl::translate(
        source, {.compute_capability = capability,
                 .prelude = "#define NPART 2\n#define KERNEL_PARAMETERS const double* B, double* U",
                 .operators = {{"A", DType::Float64, 5, 5, TestMatrix<double>(5, 5, 2).values},
                               {"B", DType::Float64, 14, 14}},
                 .partitions = 2});
    EXPECT_THAT(translation.text, testing::HasSubstr(capability == 75 ? "14, okl::Method::Staged"
                                                                      : "14, okl::Method::Tensor"));
    if (!compiles_for_cuda(translation.unit(translation.stages[0], source), capability))
      GTEST_SKIP() << "there is no NVRTC";
  }
}

}  // namespace
}  // namespace cistern::test
