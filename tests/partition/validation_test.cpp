#include "cistern/core/recording.hpp"
#include "partition/fixture.hpp"

namespace cistern::test {
namespace {

class RunnerValidation : public testing::Test {
 protected:
  void expect_refusal(const std::vector<Param>& parameters, const std::string& reason) {
    EXPECT_THAT([&] { runner.define("k", parameters); }, throws<InvalidArgument>(reason));
  }

  StridedView<const double> matrix(std::size_t rows, std::size_t columns) const {
    return {host_view(spare), {rows, columns}};
  }

  const std::vector<std::size_t> elements = {100, 150, 200, 175};
  Runner runner{Device::cpu(), {elements}};
  Partitions<> u = scattered(elements, 20);
  const std::vector<double> spare = scattered(300 * 300);
};

TEST_F(RunnerValidation, NamesThePartitionThatDoesNotFit) {
  Partitions<> wrong(u.begin(), u.end() - 1);
  expect_refusal({Param::input("U").bind(wrong)},
                 "define k, parameter 'U': partition count mismatch: expected 4, got 3");
  expect_refusal({Param::input("U").bind(u[0])}, "partition count mismatch: expected 4, got 1");
  wrong = u;
  wrong[2].resize(3000);
  expect_refusal({Param::input("U").bind(wrong)},
                 "partition 2 size mismatch: expected 4000, got 3000");
  wrong = u;
  wrong[0].resize(1000);
  expect_refusal({Param::input("U").bind(wrong)},
                 "partition 0 size mismatch: expected 2000, got 1000");

  const std::vector<float> floats(3000);
  std::vector<AnyView> mixed;
  for (const std::vector<double>& each : u) mixed.emplace_back(host_view(each), Shape{each.size()});
  mixed[1] = {host_view(floats), {3000}};
  expect_refusal({Param::input("U").bind(mixed)},
                 "type mismatch in partition 1: expected float64, got float32");

  std::vector matrices = {matrix(5, 100), matrix(5, 150), matrix(5, 200), matrix(6, 175)};
  expect_refusal({Param::input("U").bind(matrices)},
                 "matrix dimension mismatch in partition 3: expected 5 rows, got 6");
  expect_refusal({Param::input("U").bind(matrices).to_matrix()},
                 "cannot use to_matrix() with partitioned matrices");
  matrices[3] = matrix(175, 5);
  expect_refusal({Param::input("U").bind(matrices)}, "expected 175 columns");
}

TEST_F(RunnerValidation, RefusesCallsThatContradictEachOther) {
  const Partitions<>& fixed = u;
  const Partitions<std::uint8_t> bytes = scattered<std::uint8_t>(elements, 1);
  expect_refusal({Param::input("U")}, "needs bind()");
  expect_refusal({Param::input("U").bind(bytes)}, "must be float32, float64, int32 or int64");
  expect_refusal({Param::input("D").bind(matrix(4, 4)).as_static()}, "only valid with to_matrix()");
  expect_refusal({Param::input("D").bind(u[0]).to_matrix()}, "needs a matrix");
  expect_refusal({Param::input("D").bind(matrix(300, 300)).to_matrix().as_static()},
                 "at most 65536 values");
  expect_refusal({Param::input("D").bind(matrix(1025, 1)).to_matrix()}, "1024 a side");
  expect_refusal({Param::output("D").bind(matrix(4, 4)).to_matrix()}, "only valid for an input");
  expect_refusal({Param::output("U").bind(fixed).copy_back()}, "is const");
  expect_refusal({Param::input("U").bind(u).type(DType::Float32)},
                 "expected float32, got float64; use convert()");
  expect_refusal({Param::temp("T").size(4)}, "needs type() and size()");
  expect_refusal({Param::temp("T").type(DType::Int32).size(SIZE_MAX / 8)}, "parameter 'T'");
  expect_refusal({Param::scalar("a")}, "needs bind() with a number");
  expect_refusal({Param::scalar("a").bind(0.5).type(DType::Int32)}, "int32");
  expect_refusal({Param::scalar("K").bind(1)}, "reserved");
  expect_refusal({Param::scalar("a; int b").bind(1)}, "a name is letters");
  expect_refusal({Param::input("U").bind(u), Param::scalar("U_global").bind(1)},
                 "has taken the name U_global");
  EXPECT_THAT([&] { runner.offsets("U"); }, throws<InvalidArgument>("no array 'U'"))
      << "a refusal leaves nothing";

  runner.define("k", {Param::input("U").bind(u)});
  expect_refusal({Param::input("U").bind(u).convert(DType::Float32)},
                 "the runner has it as 12500 partitioned values of float64");
  EXPECT_THAT([&] { Runner(Device::cpu(), {}); }, throws<InvalidArgument>("0 partitions"));
  EXPECT_THAT(
      [&] {
        Runner(Device::cpu(), {{1}, DType::Int32});
      },
      throws<InvalidArgument>("real_type"));
}

TEST_F(RunnerValidation, APlainRunnerRefusesNothingAndAnotherOrderInPlace) {
  runner = Runner(Device::cpu(), {{2}});
  const std::vector<double> none;
  expect_refusal({Param::input("U").bind(none)}, "size mismatch: expected 2, got 0");
  runner.define("k", {Param::input("U").bind(host_view(spare).slice(0, 4))});
  expect_refusal({Param::input("U").bind(matrix(2, 2)).copy_to()}, "in other memory");
}

TEST_F(RunnerValidation, HoldsAKernelToItsSignature) {
  PartitionedKernel kernel =
      runner.define("k", {Param::input("U").bind(u).copy_to(), Param::scalar("n").bind(1)});
  const auto declaring = [](std::string_view parameters, std::string_view statement = "") {
    return KernelSource{fmt::format(
        "@kernel void k({}) {{ for (int i = 0; i < 4; ++i; @tile(2, @outer, @inner)) {{ {} }} }}",
        parameters, statement)};
  };
  const auto expect_error = [&](const KernelSource& source, const std::string& reason) {
    EXPECT_THAT([&] { kernel.build(source); }, throws<CompileError>(reason));
  };
  expect_error(declaring("const int_t* K, const int_t* U_offsets, const real_t* U_global, int n"),
               "k:1: error: parameter 2 differs");
  expect_error(declaring("const int_t* K, const real_t* U_global, const int_t* U_offsets"),
               "parameter 4 differs");
  expect_error(declaring("const int_t* K, const float* U_global, const int_t* U_offsets, int n"),
               "is const float32*, and the runner's");
  expect_error(declaring("KERNEL_PARAMETERS", "((real_t*)U_PART(0))[i] = 1;"),
               "'U_global' is an input");
  expect_error({"#define NPART 3"}, "the runner defines NPART");
  EXPECT_THAT([&] { kernel.run(inline_stream()); }, throws<InvalidState>("call build"));

  kernel.build(declaring("const int_t* K, const double* U_global, const long* U_offsets, int n"));
  EXPECT_THAT([&] { kernel.set("n", 0.5); }, throws<InvalidArgument>("set n of k"));
  EXPECT_THAT([&] { kernel.set("m", 1); }, throws<InvalidArgument>("no scalar 'm'"));
  EXPECT_THAT([&] { kernel.copy_to("U", 4, inline_stream()); },
              throws<InvalidArgument>("no partition 4"));
  const Stream stream(Device::cpu());
  EXPECT_THAT([&] { return record(stream, [&] { kernel.run(stream); }); },
              throws<InvalidState>("a run with copies"));
}

TEST_F(RunnerValidation, RefusesAWrittenArrayUnderTwoNames) {
  std::vector<double> values(625 + 1);
  PartitionedKernel kernel =
      runner.define("k", {Param::input("U").bind(host_view(values).slice(0, 625)),
                          Param::output("W").bind(host_view(values).slice(1, 625))});
  kernel.build(for_each_partition(
      "for (int e = 0; e < K[part]; ++e; @inner) W_PART(part)[e] = U_PART(part)[e];"));
  EXPECT_THAT([&] { kernel.run(inline_stream()); },
              throws<InvalidArgument>("'U' overlaps that of 'W'"));
}

}  // namespace
}  // namespace cistern::test
