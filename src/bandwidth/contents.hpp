#pragma once

#include <list>

#include "bandwidth/pattern.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern::detail {

/// The whole of an allocation, which must outlive the view.
inline View<std::byte> bytes_of(const Allocation& allocation) {
  Buffer<std::byte> whole(allocation, allocation.size_bytes());
  return whole.view();
}

/// Writes and checks memory at any location: with the CPU if that reaches it, with a kernel in a
/// CUDA GPU, and else through staging memory. Every call blocks.
class Contents {
 public:
  void write(const Allocation& memory, const Pattern& pattern);
  Damage check(const Allocation& memory, const Pattern& pattern);

  /// Not for memory that needs staging.
  void write(const Allocation& memory, const Chain& chain);
  Walk walk(const Allocation& memory, Device reader, const Chain& chain, std::uint64_t start,
            int steps);

 private:
  struct Bench {
    Stream stream;
    Buffer<std::byte> scratch;  ///< Results in a CUDA GPU, or staging memory for a Vulkan device.
  };

  Bench& bench_of(Device gpu);

  std::list<Bench> benches_;
};

}  // namespace cistern::detail
