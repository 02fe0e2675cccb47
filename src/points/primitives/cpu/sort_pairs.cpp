// A radix sort from the lowest digit up, which passes over the bits that all keys share.

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "points/primitives/cpu/primitives.hpp"
#include "points/primitives/scratch.hpp"

namespace cistern::detail {
namespace {

constexpr std::uint64_t kDigitValues = 1 << 11;

struct Pairs {
  std::uint64_t* keys;
  std::uint32_t* values;
};

/// Those of the low `key_bits` in which some keys differ.
std::uint64_t deciding_bits(std::span<const std::uint64_t> keys, int key_bits) {
  std::uint64_t bits = 0;
  for (const std::uint64_t key : keys) bits |= key ^ keys.front();
  return bits & (~std::uint64_t{0} >> (64 - key_bits));
}

/// Those of `bits`, which is not zero, that fit one digit with the lowest of them.
std::uint64_t lowest_digit(std::uint64_t bits) {
  return bits & ((kDigitValues - 1) << std::countr_zero(bits));
}

int count_digits(std::uint64_t bits) {
  int digits = 0;
  for (; bits != 0; bits ^= lowest_digit(bits)) ++digits;
  return digits;
}

void sort_by_digit(std::span<const std::uint64_t> keys, const std::uint32_t* values,
                   std::uint64_t digit, Pairs to) {
  const int shift = std::countr_zero(digit);
  std::array<std::uint32_t, kDigitValues> next{};
  for (const std::uint64_t key : keys) ++next[(key & digit) >> shift];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint32_t place = next[(keys[i] & digit) >> shift]++;
    to.keys[place] = keys[i];
    to.values[place] = values[i];
  }
}

void radix_sort(const SortPairsArgs& args) {
  std::span<const std::uint64_t> keys = args.keys.span();
  const std::uint32_t* values = args.values.data();
  const std::size_t count = keys.size();
  Pairs to = {args.sorted_keys.data(), args.sorted_values.data()};
  std::uint64_t bits = deciding_bits(keys, args.key_bits);
  if (bits == 0) {
    std::ranges::copy(keys, to.keys);
    std::copy_n(values, count, to.values);
    return;
  }

  Scratch scratch(args.scratch);
  Pairs spare = {scratch.take<std::uint64_t>(count), scratch.take<std::uint32_t>(count)};
  // Passes alternate between the two, and the last must write the caller's lists.
  if (count_digits(bits) % 2 == 0) std::swap(to, spare);
  for (; bits != 0; bits ^= lowest_digit(bits)) {
    sort_by_digit(keys, values, lowest_digit(bits), to);
    keys = {to.keys, count};
    values = to.values;
    std::swap(to, spare);
  }
}

}  // namespace

std::size_t CpuPrimitives::sort_scratch_bytes(Device /*device*/, std::size_t count) const {
  return Scratch::bytes_for<std::uint64_t>(count) + Scratch::bytes_for<std::uint32_t>(count);
}

void CpuPrimitives::sort_pairs(const SortPairsArgs& args, StreamRef stream) const {
  stream.submit([args] { radix_sort(args); });
}

}  // namespace cistern::detail
