#pragma once

#include <cstddef>
#include <cstdint>

#include "cistern/core/stream.hpp"
#include "cistern/memory/view.hpp"

namespace cistern {

struct SortPairsArgs {
  View<const std::uint64_t> keys;
  View<const std::uint32_t> values;
  View<std::uint64_t> sorted_keys;
  View<std::uint32_t> sorted_values;
  View<std::byte> scratch;  ///< At least `sort_pairs_scratch_bytes`.
  int key_bits = 64;        ///< Only this many low bits decide the order; fewer sort faster.
};

/// The scratch that `sort_pairs` needs on `device` for up to `count` pairs.
std::size_t sort_pairs_scratch_bytes(Device device, std::size_t count);

/// Recordable. A stable sort by ascending key. The four lists have one size and do not overlap.
void sort_pairs(const SortPairsArgs& args, StreamRef stream);

}  // namespace cistern
