#include <Eigen/Core>

#include "cistern/core/counters.hpp"
#include "cistern/core/recording.hpp"
#include "cistern/graph/call.hpp"
#include "cistern/graph/graph_context.hpp"
#include "partition/fixture.hpp"

namespace cistern::test {
namespace {

using Runs = OklFixture;
CISTERN_ON_EVERY_BACKEND(Runs);

Eigen::MatrixXd matrix_of(Eigen::Index rows, Eigen::Index columns, std::size_t seed) {
  return Eigen::MatrixXd::Map(scattered(rows * columns, seed).data(), rows, columns);
}

const KernelSource kScale = for_each_partition(
    "for (int i = 0; i < 2 * K[part]; ++i; @inner) W_PART(part)[i] = factor * U_PART(part)[i];");

TEST_P(Runs, AKernelWithEveryKindOfParameter) {
  constexpr int kNp = 10;
  const std::vector<std::size_t> elements = {100, 150, 200, 175};
  std::vector<Eigen::MatrixXd> u;
  std::vector<Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>> v;
  for (const std::size_t count : elements) {
    u.push_back(matrix_of(kNp, static_cast<Eigen::Index>(count), count));
    v.emplace_back(matrix_of(kNp, static_cast<Eigen::Index>(count), count + 1));
  }
  Partitions<> w = scattered(elements, kNp);
  const Eigen::MatrixXd dr = matrix_of(kNp, kNp, 1);
  const Eigen::MatrixXd mass = matrix_of(kNp, kNp, 2);

  Runner runner(pool(), {.elements = elements, .real_type = DType::Float64});
  PartitionedKernel compute = runner.define(
      "compute",
      {Param::input("U").bind(u).copy_to(), Param::input("V").bind(v).copy_to(),
       Param::output("W").bind(w).copy_back(), Param::input("Dr").bind(dr).to_matrix().as_static(),
       Param::input("Mass").bind(mass).to_matrix().copy_to(), Param::scalar("alpha").bind(2.5),
       Param::temp("workspace").type(DType::Float64).size(kNp * kNp)});
  EXPECT_EQ(compute.signature(),
            "@restrict const int_t* K,\n@restrict const real_t* Mass,\n@restrict const real_t* "
            "U_global,\n@restrict const int_t* U_offsets,\n"
            "@restrict const real_t* V_global,\n@restrict const int_t* V_offsets,\n@restrict "
            "real_t* W_global,\n@restrict const int_t* W_offsets,\n"
            "@restrict real_t* workspace_global,\n@restrict const int_t* workspace_offsets,\nconst "
            "real_t alpha");
  EXPECT_THAT(compute.preamble(), testing::HasSubstr("#define NPART 4\n#define KpartMax 200\n"));
  compute.build({.text = "@kernel void compute(" + compute.signature() + R"() {
    for (int part = 0; part < NPART; ++part; @outer) {
      real_t* w = W_PART(part);
      real_t* workspace = workspace_PART(part);
      MATMUL_Dr(U_PART(part), w, K[part]);
      MATMUL_ADD_Mass(V_PART(part), w, K[part]);
      for (int i = 0; i < Np * Np; ++i; @inner) workspace[i] = part * Dr[i / Np][i % Np] + Mass[i];
      for (int elem = 0; elem < KpartMax; ++elem; @inner) {
        if (elem < K[part]) {
          for (int i = 0; i < Np; ++i) w[elem * Np + i] = alpha * w[elem * Np + i] + workspace[i * Np + elem % Np];
        }
      }
    }})",
                 .defines = {{"Np", "10"}}});
  compute.run(stream());
  for (std::size_t p = 0; p < elements.size(); ++p) {
    const Eigen::MatrixXd product = dr.lazyProduct(u[p]) + mass.lazyProduct(v[p]);
    for (int at = 0; at < product.size(); ++at) {
      const int i = at % kNp;
      const int j = at / kNp % kNp;
      ASSERT_EQ(w[p][at], 2.5 * product(at) + static_cast<double>(p) * dr(i, j) + mass(j, i));
    }
  }
}

TEST_P(Runs, ArraysStayOnTheDeviceAndAPartitionComesBackAlone) {
  const std::vector<std::size_t> elements = {3, 0, 500};
  const Partitions<> u = scattered(elements, 2);
  Partitions<> w = scattered(elements, 2, 9);
  Partitions<> unused = w;
  const Partitions<> before = w;
  Runner runner(pool(), {elements});
  PartitionedKernel first = runner.define(
      "first", {Param::input("U").bind(u), Param::output("W").bind(unused).copy().no_copy(),
                Param::scalar("factor").bind(2.0)});
  PartitionedKernel second =
      runner.define("second", {Param::in_out("W").bind(w), Param::input("U")});
  first.build(kScale);
  second.build(for_each_partition(
      "for (int i = 0; i < 2 * K[part]; ++i; @inner) W_PART(part)[i] += U_PART(part)[i];"));
  EXPECT_THAT([&] { first.run(stream()); },
              throws<InvalidState>("'U' has no values on the device yet"));
  first.copy_to("U", stream());

  const ModuleCacheStats compiled = runner.modules().stats();
  const Counters start = counters();
  first.set("factor", 4);
  first.run(stream());
  second.run(stream());
  const Counters spent = counters() - start;
  EXPECT_EQ(
      spent.bytes_uploaded + spent.bytes_downloaded + spent.driver_allocations + spent.host_waits,
      0U);
  EXPECT_EQ(runner.modules().stats().compilations + runner.modules().stats().disk_hits,
            compiled.compilations + compiled.disk_hits);

  second.copy_back("W", 2, stream());
  EXPECT_EQ(w[0], before[0]);
  EXPECT_EQ(unused, before);
  for (std::size_t i = 0; i < w[2].size(); ++i) ASSERT_EQ(w[2][i], 5 * u[2][i]);
  EXPECT_EQ(to_host(runner.view<const double>("W", 0)).back(), 5 * u[0].back());
}

TEST_P(Runs, ViewsAreUsedInPlace) {
  const std::vector<double> values = scattered(2 * 30);
  const Buffer<double> u = to_device(values);
  std::vector<Buffer<double>> w;
  for (const std::size_t count : {20, 0, 40}) w.push_back(zeros(count));
  Runner runner(pool(), {{10, 0, 20}});
  PartitionedKernel kernel = runner.define(
      "k",
      {Param::input("U").bind(u), Param::output("W").bind(w), Param::scalar("factor").bind(1.0)});
  kernel.build(kScale).run(stream());
  EXPECT_EQ(runner.view<const double>("U", 2).data(), u.data() + 20);
  EXPECT_EQ(to_host(w[0]), std::vector(values.begin(), values.begin() + 20));
  EXPECT_EQ(to_host(w[2]), std::vector(values.begin() + 20, values.end()));

  const Buffer<double> other = zeros(60);
  runner.rebind("U", other);
  kernel.run(stream());
  EXPECT_EQ(to_host(w[2]), std::vector<double>(40));
  EXPECT_THAT([&] { runner.rebind("U", other.view().slice(0, 30)); },
              throws<InvalidArgument>("it needs 60 partitioned values"));
}

TEST_P(Runs, WithoutCopiesItIsRecordableAndAGraphsBlock) {
  const std::vector<double> values = scattered(2 * 70'000);
  Buffer<double> u = to_device(values);
  Buffer<double> w = zeros(values.size());
  Runner runner(pool(), {{69'000, 1000}});
  PartitionedKernel kernel = runner.define(
      "k",
      {Param::input("U").bind(u), Param::output("W").bind(w), Param::scalar("factor").bind(3.0)});
  kernel.build(for_each_partition(R"(
    for (int i = 0; i < 2 * K[part]; ++i; @inner) W_PART(part)[i] = 1;
    for (int i = 2 * K[part] - 1; i >= 0; --i; @inner) W_PART(part)[i] *= factor * U_PART(part)[i];)"));
  const auto times = [&](double factor) {
    std::vector<double> scaled = values;
    for (double& each : scaled) each *= factor;
    return scaled;
  };
  const Recording recording = record(stream(), [&] { kernel.run(stream()); });
  EXPECT_EQ(to_host(w), times(0));
  recording.replay(stream());
  EXPECT_EQ(to_host(w), times(3));

  GraphContext graph(device());
  const BlockRef block = graph.add(
      "scale", call_block({Port::input<double>("in"), Port::output<double>("out", values.size()),
                           Port::parameter("factor", 5.0)},
                          [&](const Call& call) {
                            runner.rebind("U", call.input<double>("in"));
                            runner.rebind("W", call.output<double>("out"));
                            kernel.set("factor", call.parameter<double>("factor"));
                            kernel.run(call.stream());
                          }));
  block["in"].bind(u.view());
  block["out"].bind(w.view());
  graph.update(stream());
  EXPECT_EQ(to_host(w), times(5));
  block["factor"].set(-2.0);
  graph.update(stream());
  EXPECT_EQ(to_host(w), times(-2));
}

}  // namespace
}  // namespace cistern::test
