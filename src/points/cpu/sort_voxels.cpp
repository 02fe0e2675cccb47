#include "points/cpu/sort_voxels.hpp"

#include <bit>
#include <utility>

namespace cistern::detail::cpu {
namespace {

constexpr int kMaxDigitBits = 10;
constexpr std::size_t kRefsPerWorker = 16384;
constexpr std::size_t kMaxSorters = 16;  // Their histograms lie on the stack.

/// Some bits of one axis, counted from its lowest index.
struct Digit {
  std::size_t axis;
  std::uint32_t low;
  int shift;
  std::uint32_t mask;

  std::uint32_t of(const CellRef& ref) const {
    return ((static_cast<std::uint32_t>(ref.index[axis]) - low) >> shift) & mask;
  }
};

/// One stable pass of a radix sort.
void sort_by(Digit digit, std::span<const CellRef> from, CellRef* to, Team team) {
  std::array<std::array<std::uint32_t, 1 << kMaxDigitBits>, kMaxSorters> places;
  team.share(from.size(), [&](std::size_t worker, std::size_t begin, std::size_t end) {
    const Digit own = digit;  // A copy, which the stores below cannot be thought to change.
    std::fill_n(places[worker].begin(), own.mask + 1, 0);
    for (std::size_t i = begin; i < end; ++i) ++places[worker][own.of(from[i])];
  });
  std::uint32_t next = 0;
  for (std::uint32_t value = 0; value <= digit.mask; ++value) {
    for (std::size_t worker = 0; worker < team.size(); ++worker) {
      next += std::exchange(places[worker][value], next);
    }
  }
  team.share(from.size(), [&](std::size_t worker, std::size_t begin, std::size_t end) {
    const Digit own = digit;
    for (std::size_t i = begin; i < end; ++i) to[places[worker][own.of(from[i])]++] = from[i];
  });
}

}  // namespace

std::span<CellRef> sort_voxels(std::span<CellRef> refs, CellRef* spare, const VoxelIndex& low,
                               const VoxelIndex& high, Team team) {
  const Team sorters = team.first(std::min(refs.size() / kRefsPerWorker, kMaxSorters));
  std::span<CellRef> other(spare, refs.size());
  for (const std::size_t axis : {2, 1, 0}) {
    const auto lowest = static_cast<std::uint32_t>(low[axis]);
    const int bits = 32 - std::countl_zero(static_cast<std::uint32_t>(high[axis]) - lowest);
    for (int shift = 0; shift < bits; shift += kMaxDigitBits) {
      const std::uint32_t mask = (1U << std::min(kMaxDigitBits, bits - shift)) - 1;
      sort_by({axis, lowest, shift, mask}, refs, other.data(), sorters);
      std::swap(refs, other);
    }
  }
  return refs;
}

}  // namespace cistern::detail::cpu
