#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "cistern/bandwidth/benchmark.hpp"
#include "support/backends.hpp"

namespace cistern::test {

using bandwidth::Benchmark;
using bandwidth::Copy;
using bandwidth::CopyType;
using bandwidth::Direction;
using bandwidth::Measurement;
using bandwidth::MemoryKind;
using bandwidth::Place;
using bandwidth::Region;
using bandwidth::Route;
using bandwidth::RunOptions;
using testing::AllOf;
using testing::HasSubstr;

inline constexpr std::size_t kOddBytes = 300'007;

/// A benchmark of all ranks, on the backend's device.
class WithBenchmark : public EveryBackend {
 protected:
  void SetUp() override {
    EveryBackend::SetUp();
    if (IsSkipped()) return;
    const Device own = GetParam() == DeviceKind::Cuda ? device() : Device::cpu();
    benchmark_.emplace(Cluster::world(), bandwidth::BenchmarkOptions{.device = own});
  }

  Benchmark& benchmark() { return benchmark_.value(); }

  /// In the device's own memory, and in the host's that it reaches.
  Region own(std::size_t size = kOddBytes, int rank = 0) {
    return allocate({MemoryKind::Host, MemoryKind::Device, MemoryKind::Vulkan}, size, rank);
  }
  Region near(std::size_t size = kOddBytes, int rank = 0) {
    return allocate({MemoryKind::Host, MemoryKind::Pinned, MemoryKind::VulkanHost}, size, rank);
  }

  std::vector<CopyType> types() const {
    if (GetParam() == DeviceKind::Vulkan) return {CopyType::Engine};
    return {CopyType::Engine, CopyType::Kernel};
  }

  static View<std::byte> all_of(const Region& region) {
    const Allocation memory = region.allocation();
    Buffer<std::byte> whole(memory, memory.size_bytes());
    return whole.view();
  }

  void flip_byte(const Region& region, std::size_t offset) {
    const View<std::byte> one = all_of(region).slice(offset, 1);
    std::vector<std::byte> value = to_host(one);
    value[0] ^= std::byte{0x10};
    copy(host_view(value), one, stream());
    stream().wait();
  }

  /// Without the latch, so that they run under CUDA's sanitizers too.
  RunOptions quick = {.samples = 2, .sample_time = {}, .threads = 3, .latch = false};

 private:
  Region allocate(std::array<MemoryKind, 3> kinds, std::size_t size, int rank) {
    return benchmark().allocate({rank, kinds[static_cast<int>(GetParam())]}, size);
  }

  std::optional<Benchmark> benchmark_;
};

MATCHER(is_sound, "is verified and has positive samples") {
  *result_listener << arg.fault;
  return arg.verified() && !arg.samples.empty() &&
         std::ranges::all_of(arg.samples,
                             [](double value) { return value > 0 && std::isfinite(value); });
}

}  // namespace cistern::test
