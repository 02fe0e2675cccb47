#include <dlfcn.h>
#include <fmt/core.h>
#include <omp.h>

#include "partition/baselines.hpp"
#include "partition/workload.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

/// Loaded by name, so that the program also starts where there is none.
template <class T>
void openblas_product(const T* matrix, int nodes, const T* in, T* out, std::size_t elements) {
  using Gemm = void(int, int, int, int, int, int, T, const T*, int, const T*, int, T, T*, int);
  static Gemm* const gemm = [] {
    void* library = dlopen("libopenblas.so.0", RTLD_NOW);
    if (library == nullptr)
      throw Unavailable("the baseline needs OpenBLAS; install libopenblas0-openmp");
    return reinterpret_cast<Gemm*>(dlsym(library, sizeof(T) == 4 ? "cblas_sgemm" : "cblas_dgemm"));
  }();
  constexpr int kByColumns = 102;
  constexpr int kAsItIs = 111;
  gemm(kByColumns, kAsItIs, kAsItIs, nodes, static_cast<int>(elements), nodes, 1, matrix, nodes, in,
       nodes, 0, out, nodes);
}

template <class T>
void print_row(int nodes) {
  Workload<T> work(Device::cpu(), nodes);
  const auto in_calls = [&](std::size_t calls, auto product) {
    return [&work, calls, product] {
      const std::size_t elements = kElements / calls;
#pragma omp parallel for if (calls > 1)
      for (std::size_t call = 0; call < calls; ++call) {
        const std::size_t first = call * elements * work.nodes;
        product(work.matrix.data(), work.nodes, work.in.data() + first, work.out.data() + first,
                elements);
      }
    };
  };
  const auto eigen = [](bool fixed) {
    return [fixed](auto... each) { eigen_product<T>(each..., fixed); };
  };
  const auto ours = [&](std::size_t partitions, bool is_static) {
    return [kernel = work.kernel(even_partitions(partitions), is_static)]() mutable {
      kernel.run(inline_stream());
    };
  };
  const std::vector<std::function<void()>> works = {ours(4, true),
                                                    ours(2000, true),
                                                    ours(4, false),
                                                    in_calls(80, eigen(false)),
                                                    in_calls(2000, eigen(false)),
                                                    in_calls(2000, eigen(true)),
                                                    in_calls(1, openblas_product<T>),
                                                    in_calls(80, openblas_product<T>),
                                                    in_calls(2000, openblas_product<T>)};
  for (const std::function<void()>& each : works) work.check(each);
  const std::vector<Timing> times = measure(works, 10);
  const auto best_ms = [&](int first) {
    return std::min(
               {times[first].median_us, times[first + 1].median_us, times[first + 2].median_us}) /
           1000;
  };
  fmt::print("| {} | {} | {:.1f} ({:.1f} to {:.1f}) | {:.1f} | {:.1f} | {:.1f} | {:.1f} |\n",
             name(dtype_of<T>()), nodes, times[0].median_us / 1000, times[0].p10_us / 1000,
             times[0].p90_us / 1000, times[1].median_us / 1000, times[2].median_us / 1000,
             best_ms(3), best_ms(6));
}

}  // namespace

void print_cpu_table() {
  fmt::print(
      "\n{}, {} threads. Median ms (p10 to p90). Each baseline has the best of three ways to call "
      "it.\n\n"
      "| Type | Np | Static, 4 partitions | Static, 2,000 | Not static, 4 | Eigen | OpenBLAS "
      "|\n|---|---|---|---|---|---|---|\n",
      Device::cpu().properties().model, omp_get_max_threads());
  for (const int nodes : kNodeCounts) print_row<double>(nodes);
  for (const int nodes : kNodeCounts) print_row<float>(nodes);
}

}  // namespace cistern::bench
