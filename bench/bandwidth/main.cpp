// Sets the bandwidth module's figures beside those of plain copies between two events.

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <random>

#include "cistern/bandwidth/benchmark.hpp"

namespace {

using namespace cistern::bandwidth;

constexpr std::size_t kSizeBytes = std::size_t{512} << 20;
constexpr int kRounds = 31;

void require(cudaError_t status) {
  if (status != cudaSuccess) throw cistern::DeviceError(cudaGetErrorString(status));
}

/// Between buffers that the module has never touched.
struct PlainCopy {
  void* to;
  const void* from;
  int passes;
};

double plain_rate(const PlainCopy& copy, cistern::StreamRef queue) {
  auto* const stream = static_cast<cudaStream_t>(queue.native());
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&end));
  for (int pass = -1; pass < copy.passes; ++pass) {
    if (pass == 0) require(cudaEventRecord(start, stream));
    require(cudaMemcpyAsync(copy.to, copy.from, kSizeBytes, cudaMemcpyDefault, stream));
  }
  require(cudaEventRecord(end, stream));
  require(cudaEventSynchronize(end));
  float milliseconds = 0;
  require(cudaEventElapsedTime(&milliseconds, start, end));
  require(cudaEventDestroy(start));
  require(cudaEventDestroy(end));
  return static_cast<double>(kSizeBytes) * copy.passes / milliseconds * 1e3;
}

/// The median, and the 10th and 90th percentiles.
struct Rates {
  std::vector<double> all;

  double at(std::size_t percent) {
    std::ranges::sort(all);
    return all[(all.size() - 1) * percent / 100] / 1e9;
  }

  std::string text() { return fmt::format("{:.1f} ({:.1f} to {:.1f})", at(50), at(10), at(90)); }
};

/// The three take turns, so that a change in the machine's load falls on all alike.
void print_row(Benchmark& benchmark, const char* name, Copy copy, const PlainCopy& by_hand) {
  const cistern::Stream stream(cistern::Device::cuda());
  Rates plain, engine, kernel;
  for (int round = 0; round < kRounds; ++round) {
    for (const CopyType type : {CopyType::Engine, CopyType::Kernel}) {
      copy.type = type;
      const Measurement result = benchmark.run({copy}, {.samples = 1}).front();
      if (!result.verified()) throw cistern::DeviceError(result.fault);
      (type == CopyType::Engine ? engine : kernel).all.push_back(result.bytes_per_second);
    }
    plain.all.push_back(plain_rate(by_hand, stream));
  }
  fmt::print("| {} | {} | {} | {:.1f}% | {} | {:.1f}% |\n", name, plain.text(), engine.text(),
             100 * engine.at(50) / plain.at(50), kernel.text(),
             100 * kernel.at(50) / engine.at(50));
}

}  // namespace

int main() {
  try {
    const cistern::Device gpu = cistern::Device::cuda();
    Benchmark benchmark(cistern::Cluster::world(), {.device = gpu});
    const Region pinned = benchmark.allocate({.kind = MemoryKind::Pinned}, kSizeBytes);
    const Region one = benchmark.allocate({.kind = MemoryKind::Device}, kSizeBytes);
    const Region other = benchmark.allocate({.kind = MemoryKind::Device}, kSizeBytes);
    void* host = nullptr;
    void* first = nullptr;
    void* second = nullptr;
    require(cudaMallocHost(&host, kSizeBytes));
    require(cudaMalloc(&first, kSizeBytes));
    require(cudaMalloc(&second, kSizeBytes));
    std::generate_n(static_cast<std::uint64_t*>(host), kSizeBytes / 8, std::mt19937_64());
    fmt::print("{}, 512 MiB. GB/s: median (10th to 90th percentile) of {} rounds.\n\n",
               gpu.properties().model, kRounds);
    fmt::print(
        "| Copy | Plain | Engine | Of plain | Kernel | Of engine |\n|---|---|---|---|---|---|\n");
    print_row(benchmark, "Host to device", {one, pinned, Direction::Read}, {first, host, 3});
    print_row(benchmark, "Device to host", {pinned, one}, {host, first, 3});
    print_row(benchmark, "On the device", {other, one}, {second, first, 64});
  } catch (const std::exception& error) {
    fmt::print(stderr, "cistern_bench_bandwidth: {}\n", error.what());
    return 1;
  }
}
