#pragma once

#include <array>
#include <cmath>
#include <random>

#include "cistern/memory/transfer.hpp"
#include "cistern/partition/runner.hpp"

namespace cistern::bench {

constexpr std::size_t kElements = 2'000'000;
inline constexpr std::array kNodeCounts = {4, 10, 20, 35, 56};

inline std::vector<std::size_t> even_partitions(std::size_t count) {
  return std::vector(count, kElements / count);
}

/// A dense random matrix, times `kElements` random elements.
template <class T>
class Workload {
 public:
  Workload(Device device, int node_count)
      : nodes(node_count), in(device, kElements * nodes), out(device, in.size()), stream(device) {
    std::mt19937 random(nodes);
    const auto draw = [&] { return std::uniform_real_distribution<T>(-1, 1)(random); };
    std::generate_n(std::back_inserter(matrix), nodes * nodes, draw);
    std::generate_n(std::back_inserter(sample_), kSampleElements * nodes, draw);
    for (std::size_t first = 0; first < in.size(); first += sample_.size())
      upload(sample_, in.view().slice(first, sample_.size()), stream);
  }

  /// A user's kernel whose outer iteration is `body`. It has been run once, and checked.
  PartitionedKernel kernel(const std::vector<std::size_t>& elements, bool is_static,
                           const std::string& body = "MATMUL_A(U_PART(p), W_PART(p), K[p]);") {
    Runner runner(stream.device(), {elements, dtype_of<T>()});
    const auto side = static_cast<std::size_t>(nodes);
    Param a = Param::input("A")
                  .bind(StridedView(host_view(matrix), {side, side}).transpose())
                  .to_matrix();
    PartitionedKernel made = runner.define(
        "apply",
        {Param::input("U").bind(in), Param::output("W").bind(out), is_static ? a.as_static() : a});
    made.build(
        {"@kernel void apply(KERNEL_PARAMETERS) { for (int p = 0; p < NPART; ++p; @outer) {" +
         body + "} }"});
    if (!is_static) made.copy_to("A", stream);
    check([&] { made.run(stream); });
    return made;
  }

  /// Throws unless `product` gives the right values, at the start and at the end.
  template <class Product>
  void check(const Product& product) {
    fill(out.view().bytes(), std::byte{0xFF}, stream);
    stream.wait();
    product();
    for (const std::size_t first : {std::size_t{0}, in.size() - sample_.size()}) {
      const std::vector<T> result = download(out.view().slice(first, sample_.size()), stream);
      for (std::size_t at = 0; at < result.size(); ++at) {
        double sum = 0;
        for (int j = 0; j < nodes; ++j)
          sum += double{matrix[j * nodes + at % nodes]} * sample_[at - at % nodes + j];
        if (!(std::abs(sum - result[at]) < 200 * std::numeric_limits<T>::epsilon()))
          throw InvalidData("a product is wrong at ", first + at);
      }
    }
  }

  const int nodes;
  std::vector<T> matrix;  ///< By columns.
  Buffer<T> in;
  Buffer<T> out;
  Stream stream;

 private:
  static constexpr std::size_t kSampleElements = 20'000;

  std::vector<T> sample_;  // `in` repeats it.
};

void print_cpu_table();
void print_gpu_tables();

}  // namespace cistern::bench
