#include <fmt/core.h>

#include "partition/baselines.hpp"
#include "partition/workload.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

/// So that the wait at the end counts for little.
constexpr int kLaunches = 20;

template <class Queue>
std::function<void()> batch(StreamRef stream, Queue queue) {
  return [stream, queue]() mutable {
    for (int i = 0; i < kLaunches; ++i) queue();
    stream.wait();
  };
}

/// Half of the elements in one partition, and the rest in a thousand.
std::vector<std::size_t> uneven_partitions() {
  std::vector<std::size_t> elements(1000, kElements / 2000);
  elements.push_back(kElements / 2);
  return elements;
}

template <class T>
void print_shares(Device gpu, int nodes) {
  Workload<T> work(gpu, nodes);
  const StreamRef stream = work.stream;
  Buffer<T> matrix(gpu, work.matrix.size());
  upload(work.matrix, matrix, stream);
  const auto cublas = [&] {
    cublas_product(matrix.data(), nodes, work.in.data(), work.out.data(), kElements,
                   stream.native());
  };
  work.check(cublas);
  const auto ours = [&](PartitionedKernel kernel) {
    return batch(stream, [kernel, stream]() mutable { kernel.run(stream); });
  };
  const std::string twice =
      "MATMUL_A(U_PART(p), W_PART(p), K[p]); MATMUL_A(U_PART(p), W_PART(p), K[p]);";
  std::vector<Timing> times = measure(
      {batch(stream, [&] { copy(work.in.view(), work.out.view(), stream); }),
       ours(work.kernel(even_partitions(4), true)), ours(work.kernel(even_partitions(2000), true)),
       ours(work.kernel(uneven_partitions(), true)),
       ours(work.kernel(even_partitions(4), true, twice)),
       ours(work.kernel(even_partitions(4), false)),
       ours(work.kernel(even_partitions(2000), false)), batch(stream, cublas)},
      10);
  times[4].median_us /= 2;
  const auto share = [&](double time_us) { return 100 * times[0].median_us / time_us; };
  fmt::print("| {} | {} | {:.0f} | {:.0f}% ({:.0f} to {:.0f}) |", name(dtype_of<T>()), nodes,
             times[0].median_us / kLaunches, share(times[1].median_us), share(times[1].p90_us),
             share(times[1].p10_us));
  for (std::size_t i = 2; i < times.size(); ++i)
    fmt::print(" {:.0f}% |", share(times[i].median_us));
  fmt::print("\n");
}

void print_overhead(Device gpu) {
  const Stream stream(gpu);
  Runner runner(gpu, {{1, 1, 1, 1}});
  std::vector<Param> parameters = {Param::scalar("dt").bind(0.0)};
  for (const char* array : {"A", "B", "C", "D"})
    parameters.push_back(Param::temp(array).type(DType::Float64).size(1));
  PartitionedKernel kernel = runner.define("k", parameters);
  kernel.build({R"(@kernel void k(KERNEL_PARAMETERS) {
    for (int p = 0; p < NPART; ++p; @outer) for (int e = 0; e < K[p]; ++e; @inner) A_PART(p)[e] = dt; })"});
  const auto bare = [&] { launch_bare(stream.native()); };
  const auto run = [&] {
    kernel.set("dt", 0.5);
    kernel.run(stream);
  };
  const auto waited = [&](auto queue) { return [&stream, queue] { queue(), stream.wait(); }; };
  const std::vector<Timing> times =
      measure({bare, run, waited(bare), waited(run)}, 2000, [&] { stream.wait(); });
  fmt::print(
      "\n| µs | An empty CUDA kernel | A run with four arrays and a new scalar |\n|---|---|---|\n"
      "| The call | {} | {} |\n| With the wait | {} | {} |\n",
      to_string(times[0], 2), to_string(times[1], 2), to_string(times[2], 2),
      to_string(times[3], 2));
}

}  // namespace

void print_gpu_tables() {
  const Device gpu = Device::cuda();
  fmt::print(
      "\n{}. Shares of the speed of a copy of the same bytes: median (p10 to p90).\n\n"
      "| Type | Np | Copy, µs | Static, 4 partitions | 2,000 | Uneven | 4, with a barrier | Not "
      "static, 4 | 2,000 | cuBLAS |\n"
      "|---|---|---|---|---|---|---|---|---|---|\n",
      gpu.properties().model);
  for (const int nodes : kNodeCounts) print_shares<double>(gpu, nodes);
  for (const int nodes : kNodeCounts) print_shares<float>(gpu, nodes);
  print_overhead(gpu);
}

}  // namespace cistern::bench
