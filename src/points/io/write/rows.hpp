#pragma once

#include <bit>
#include <charconv>
#include <cstring>
#include <vector>

#include "points/io/write/voxel_feed.hpp"

// For formats with one row for each voxel. A `put` function writes at `out` and returns the end.

namespace cistern::io {

inline constexpr std::size_t kMaxNumberBytes = 24;  // As in -2.2250738585072014e-308.
inline constexpr std::size_t kMaxNumbersInRow = 19;

/// Writes each number with the fewest digits that read back exactly, and `separator` after it.
template <class Numbers>
char* put_text(char* out, const Numbers& numbers, char separator) {
  for (const auto number : numbers) {
    out = std::to_chars(out, out + kMaxNumberBytes, number).ptr;
    *out++ = separator;
  }
  return out;
}

template <class Number, std::size_t kCount>
char* put_little_endian(char* out, const std::array<Number, kCount>& numbers) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(out, numbers.data(), sizeof numbers);
  return out + sizeof numbers;
}

/// Gives `sink` what `put_row(out, voxel)` writes for each voxel, many rows at a time.
template <class PutRow>
void produce_rows(const VoxelFeed& feed, PutRow put_row, const Sink& sink) {
  constexpr std::size_t kBatchBytes = std::size_t{256} << 10;
  std::vector<char> batch(kBatchBytes + kMaxNumbersInRow * (kMaxNumberBytes + 1));
  char* end = batch.data();
  for_each_voxel(feed, [&](const Voxel& voxel) {
    if (end >= batch.data() + kBatchBytes) {
      sink({batch.data(), end});
      end = batch.data();
    }
    end = put_row(end, voxel);
  });
  if (end != batch.data()) sink({batch.data(), end});
}

}  // namespace cistern::io
