#include <algorithm>

#include "bandwidth/cuda/kernels.hpp"
#include "bandwidth/gpu.hpp"
#include "cistern/memory/copy.hpp"
#include "core/counting.hpp"
#include "core/cuda/launch.cuh"

namespace cistern::detail::cuda {
namespace {

constexpr unsigned kThreads = 512;
constexpr unsigned kLoadsInFlight = 2;
constexpr std::size_t kMostBlocks = 1 << 20;

/// Streams share these, so hardly more kernels run at once.
constexpr int kHardwareQueues = 8;

__device__ std::size_t first_item() { return std::size_t{blockIdx.x} * kThreads + threadIdx.x; }
__device__ std::size_t item_stride() { return std::size_t{gridDim.x} * kThreads; }

__device__ std::uint64_t now_ns() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}

__global__ void spin_at_latch(volatile LatchFlags* flags, std::uint64_t timeout_ns) {
  const std::uint64_t start = now_ns();
  flags->arrived = 1;
  do {
    if (now_ns() - start >= timeout_ns) {
      flags->timed_out = 1;
      return;
    }
  } while (flags->released == 0);
}

struct PlainStores {
  __device__ static void vector(uint4* to, uint4 value) { *to = value; }

  __device__ static void tail(std::byte* to, const std::byte* from, unsigned count) {
    for (unsigned at = 0; at < count; ++at) to[at] = from[at];
  }
};

/// A multicast address takes only `multimem` instructions, which store whole words.
struct MulticastStores {
  __device__ static void vector([[maybe_unused]] uint4* to, [[maybe_unused]] uint4 value) {
#if __CUDA_ARCH__ >= 900
    asm volatile("multimem.st.relaxed.sys.global.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to),
                 "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w)
                 : "memory");
#else
    __trap();
#endif
  }

  /// The memory is padded far beyond the last vector.
  __device__ static void tail(std::byte* to, const std::byte* from, unsigned count) {
    uint4 value = {};
    PlainStores::tail(reinterpret_cast<std::byte*>(&value), from, count);
    if (count > 0) vector(reinterpret_cast<uint4*>(to), value);
  }
};

template <class Stores>
__global__ void __launch_bounds__(kThreads)
    copy_vectors(std::byte* to, const std::byte* from, std::size_t size_bytes) {
  const auto* source = reinterpret_cast<const uint4*>(from);
  auto* target = reinterpret_cast<uint4*>(to);
  const std::size_t vectors = size_bytes / sizeof(uint4);
  for (std::size_t first = std::size_t{blockIdx.x} * kThreads * kLoadsInFlight + threadIdx.x;
       first < vectors; first += item_stride() * kLoadsInFlight) {
    uint4 values[kLoadsInFlight] = {};
    for (unsigned load = 0; load < kLoadsInFlight; ++load) {
      if (first + load * kThreads < vectors) values[load] = source[first + load * kThreads];
    }
    for (unsigned load = 0; load < kLoadsInFlight; ++load) {
      if (first + load * kThreads < vectors)
        Stores::vector(target + first + load * kThreads, values[load]);
    }
  }
  const std::size_t whole = vectors * sizeof(uint4);
  if (first_item() == 0) Stores::tail(to + whole, from + whole, size_bytes % sizeof(uint4));
}

__global__ void write_words(std::byte* bytes, std::size_t size, Pattern pattern) {
  for (std::size_t index = first_item(); index < size / 8; index += item_stride()) {
    reinterpret_cast<std::uint64_t*>(bytes)[index] = pattern.word(index);
  }
  if (const std::size_t at = size / 8 * 8 + first_item(); at < size) bytes[at] = pattern.byte(at);
}

__global__ void check_words(const std::byte* bytes, std::size_t size, Pattern pattern,
                            Damage* total) {
  Damage damage;
  for (std::size_t index = first_item(); index < size / 8; index += item_stride()) {
    damage.add_word(index,
                    reinterpret_cast<const std::uint64_t*>(bytes)[index] ^ pattern.word(index));
  }
  const std::size_t at = size / 8 * 8 + first_item();
  if (at < size && bytes[at] != pattern.byte(at)) damage.add({1, at});
  if (damage.bytes == 0) return;
  atomicAdd(&total->bytes, damage.bytes);
  atomicMin(&total->first_offset, damage.first_offset);
}

__global__ void write_links(std::uint64_t* words, Chain chain) {
  for (std::size_t link = first_item(); link <= chain.last; link += item_stride()) {
    words[link * Chain::kLinkWords] = chain.after(link);
  }
}

__global__ void follow_links(const std::uint64_t* words, Chain chain, std::uint64_t start,
                             int steps, Walk* walk) {
  const std::uint64_t before = now_ns();
  walk->end = chain.follow(words, start, steps);
  walk->seconds = static_cast<double>(now_ns() - before) * 1e-9;
}

std::size_t resident_blocks(Device gpu) {
  const cudaDeviceProp& read = properties(gpu);
  return read.multiProcessorCount * (read.maxThreadsPerMultiProcessor / kThreads);
}

/// Queues a kernel whose threads stride over `items`.
template <class Kernel, class... Arguments>
void sweep(Kernel kernel, std::size_t items, StreamRef stream, const Arguments&... arguments) {
  const DeviceScope scope(stream.device());
  const std::size_t blocks = std::min(items / kThreads + 1, resident_blocks(stream.device()));
  launch(kernel, blocks, kThreads, stream, arguments...);
}

template <class T>
T read_back(View<T> scratch, StreamRef stream) {
  T value;
  copy(scratch, View<T>(&value, 1, Location::host()), stream);
  stream.wait();
  return value;
}

}  // namespace

void queue_latch(LatchFlags* flags, LaneTime timeout, StreamRef stream) {
  const DeviceScope scope(stream.device());
  launch(spin_at_latch, 1, 1, stream, flags, static_cast<std::uint64_t>(timeout.count() * 1e9));
}

void queue_copy_kernel(const LaneCopy& copy, int kernels, StreamRef stream) {
  const DeviceScope scope(stream.device());
  const std::size_t size = copy.to.size();
  // A block for each tile is fastest, but would keep other kernels off the GPU until its end.
  const std::size_t room =
      kernels == 1 ? kMostBlocks
                   : resident_blocks(stream.device()) / std::min(kernels, int{kHardwareQueues});
  const std::size_t tiles = blocks_for(size, sizeof(uint4) * kThreads * kLoadsInFlight);
  copy.from.used_on(stream);
  copy.to.used_on(stream);
  launch(copy.multicast ? copy_vectors<MulticastStores> : copy_vectors<PlainStores>,
         std::clamp<std::size_t>(room, 1, tiles), kThreads, stream, copy.to.data(),
         copy.from.data(), size);
  if (copy.from.location().on_host()) count_upload(size, stream);
  if (copy.to.location().on_host()) count_download(size, stream);
}

void write_pattern(View<std::byte> bytes, const Pattern& pattern, StreamRef stream) {
  bytes.used_on(stream);
  sweep(write_words, bytes.size() / 8, stream, bytes.data(), bytes.size(), pattern);
  stream.wait();
}

Damage find_damage(View<const std::byte> bytes, const Pattern& pattern, View<Damage> scratch,
                   StreamRef stream) {
  const Damage none;
  copy(View<const Damage>(&none, 1, Location::host()), scratch, stream);
  sweep(check_words, bytes.size() / 8, stream, bytes.data(), bytes.size(), pattern, scratch.data());
  return read_back(scratch, stream);
}

void write_chain(View<std::byte> bytes, const Chain& chain, StreamRef stream) {
  sweep(write_links, chain.last, stream, reinterpret_cast<std::uint64_t*>(bytes.data()), chain);
  stream.wait();
}

Walk walk_chain(View<const std::byte> bytes, const Chain& chain, std::uint64_t start, int steps,
                View<Walk> scratch, StreamRef stream) {
  const DeviceScope scope(stream.device());
  launch(follow_links, 1, 1, stream, reinterpret_cast<const std::uint64_t*>(bytes.data()), chain,
         start, steps, scratch.data());
  return read_back(scratch, stream);
}

}  // namespace cistern::detail::cuda
