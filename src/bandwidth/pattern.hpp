#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "cistern/core/host_device.hpp"

// What regions are filled with, written once for host and device.

namespace cistern::detail {

/// Spreads a change of any bit over all.
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93;
  value = (value ^ (value >> 32)) * 0xd6e8feb86659fd93;
  return value ^ (value >> 32);
}

/// Words that all differ, so that data from another place or source is wrong data.
struct Pattern {
  std::uint64_t seed = 0;
  std::uint64_t flipped = 0;

  CISTERN_HOST_DEVICE std::uint64_t word(std::size_t index) const {
    const std::uint64_t step = seed + index * 0x9e3779b97f4a7c15;
    return step ^ (step >> 29) ^ flipped;
  }

  /// As it lies in little-endian memory.
  CISTERN_HOST_DEVICE std::byte byte(std::size_t offset) const {
    return static_cast<std::byte>(word(offset / 8) >> (offset % 8 * 8));
  }

  /// The pattern that differs in every bit.
  Pattern inverse() const { return {seed, ~flipped}; }
};

/// The bytes that are not a pattern's. The types are those of CUDA's atomics.
struct Damage {
  unsigned long long bytes = 0;
  unsigned long long first_offset = ~0ULL;

  CISTERN_HOST_DEVICE void add(const Damage& other) {
    bytes += other.bytes;
    if (other.first_offset < first_offset) first_offset = other.first_offset;
  }

  /// `difference` is the word at `index`, exclusive-or what it should be.
  CISTERN_HOST_DEVICE void add_word(std::size_t index, std::uint64_t difference) {
    for (std::size_t offset = index * 8; difference != 0; ++offset, difference >>= 8) {
      if ((difference & 0xff) != 0) add({1, offset});
    }
  }
};

/// One cycle through a power of two of links, in an order that no prefetcher follows. Each link
/// starts with the number of the next.
struct Chain {
  static constexpr std::size_t kLinkBytes = 128;
  static constexpr std::size_t kLinkWords = kLinkBytes / 8;

  Chain(std::size_t size_bytes, std::uint64_t seed)
      : last(std::bit_floor(size_bytes / kLinkBytes) - 1), increment(seed | 1) {}

  /// A congruential generator whose factor is 1 modulo 4 and whose increment is odd leaves none
  /// out.
  CISTERN_HOST_DEVICE std::uint64_t after(std::uint64_t link) const {
    return (link * 6364136223846793005 + increment) & last;
  }

  /// Where `steps` loads lead from `link`. Damaged links stay within the memory.
  CISTERN_HOST_DEVICE std::uint64_t follow(const volatile std::uint64_t* words, std::uint64_t link,
                                           int steps) const {
    for (int step = 0; step < steps; ++step) link = words[link * kLinkWords] & last;
    return link;
  }

  std::uint64_t last;
  std::uint64_t increment;
};

struct Walk {
  std::uint64_t end = 0;
  double seconds = 0;
};

}  // namespace cistern::detail
