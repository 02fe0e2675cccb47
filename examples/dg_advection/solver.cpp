#include "solver.hpp"

#include <array>
#include <cmath>

#include "halo.hpp"
#include "lobatto.hpp"

namespace dg {
namespace {

using cistern::Param;

/// Carpenter and Kennedy's fourth-order method of five stages, which stores one residual.
struct Stage {
  double keep;
  double weight;
};
constexpr std::array<Stage, 5> kStages = {
    {{0, 1432997174477.0 / 9575080441755},
     {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357},
     {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498},
     {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338},
     {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819}}};

cistern::KernelSource source_for(const Problem& problem) {
  using std::to_string;
  return {.text = kKernelText,
          .file = "advection.okl",
          .defines = {{"DIM", to_string(problem.dimensions())},
                      {"SIDE", to_string(problem.side)},
                      {"LAYERS", to_string(problem.layers)},
                      {"LAYER", to_string(problem.layer_elements())},
                      {"NQ", to_string(problem.order + 1)},
                      {"NP", to_string(problem.element_nodes())},
                      {"FACE", to_string(problem.face_nodes())}}};
}

std::vector<std::size_t> split(std::size_t elements, std::size_t partitions) {
  std::vector<std::size_t> counts(partitions, elements / partitions);
  for (std::size_t p = 0; p < elements % partitions; ++p) ++counts[p];
  return counts;
}

}  // namespace

std::vector<double> solve(const Problem& problem, std::size_t partitions, cistern::Device device,
                          const cistern::Cluster& world) {
  const cistern::Stream stream(device);
  cistern::Runner runner(device, {.elements = split(problem.elements(), partitions),
                                  .int_type = cistern::DType::Int32});
  const bool upwards = problem.velocity.back() > 0;
  Halo halo(world, device, problem.layer_elements() * problem.face_nodes(), upwards);

  std::vector<double> values = problem.initial_values();
  std::vector<double> zeros(values.size());
  const Lobatto basis(problem.order + 1);
  const std::vector<double> derivative = basis.derivative();
  const cistern::StridedView matrix(cistern::host_view(derivative),
                                    {basis.nodes.size(), basis.nodes.size()});
  const auto speed = [&](int axis) {
    return axis < problem.dimensions() ? problem.velocity[axis] * 2 / problem.element_width() : 0.0;
  };

  auto residual = runner.define(
      "residual",
      {Param::input("U").bind(cistern::host_view(values)),
       Param::in_out("R").bind(cistern::host_view(zeros)),
       Param::input("Halo").bind(halo.view()).global(),
       Param::input("D").bind(matrix).to_matrix().as_static(), Param::scalar("ax").bind(speed(0)),
       Param::scalar("ay").bind(speed(1)), Param::scalar("az").bind(speed(2)),
       Param::scalar("lift").bind(1 / basis.weights[0]), Param::scalar("keep").bind(0.0),
       Param::scalar("dt").bind(0.0)});
  auto update = runner.define(
      "update", {Param::in_out("U"), Param::input("R"), Param::scalar("weight").bind(0.0)});
  auto outflow = runner.define(
      "outflow", {Param::input("U"), Param::output("Faces").bind(halo.view()).global(),
                  Param::scalar("upwards").bind(upwards ? 1 : 0)});
  for (cistern::PartitionedKernel* kernel : {&residual, &update, &outflow})
    kernel->build(source_for(problem));

  residual.copy_to("U", stream);
  residual.copy_to("R", stream);
  const double dt = problem.time_step();
  const double steps = std::ceil(Problem::kEndTime / dt - 1e-9);
  for (double step = 0; step < steps; ++step) {
    residual.set("dt", step + 1 < steps ? dt : Problem::kEndTime - step * dt);
    for (const Stage& stage : kStages) {
      residual.set("keep", stage.keep);
      halo.pass(runner, outflow, residual, stream);
      update.set("weight", stage.weight);
      update.run(stream);
    }
  }
  residual.copy_back("U", stream);
  return values;
}

}  // namespace dg
