#pragma once

#include <cstddef>
#include <cstdint>

#include "cistern/core/stream.hpp"
#include "cistern/memory/view.hpp"
#include "cistern/points/morton_codes.hpp"

namespace cistern {

/// The segment id of `kNoCode`.
inline constexpr std::uint32_t kNoSegment = ~std::uint32_t{0};

struct DetectSegmentsArgs {
  View<const std::uint64_t> sorted_codes;

  /// Segment `s` runs from `starts[s]` up to `starts[s + 1]`, so N segments need N + 1 elements.
  View<std::uint32_t> starts;

  View<std::uint32_t> segment_count;  ///< One element.
  View<std::byte> scratch;            ///< At least `detect_segments_scratch_bytes`.
  View<std::uint32_t> segment_ids;    ///< Optional. One for each code.
};

/// The scratch that `detect_segments` needs on `device` for up to `count` codes.
std::size_t detect_segments_scratch_bytes(Device device, std::size_t count);

/// Recordable. Finds the runs of equal codes, leaving out `kNoCode`. Too little room in `starts`,
/// or codes that do not ascend, are a fault of the stream and leave a count of zero.
void detect_segments(const DetectSegmentsArgs& args, StreamRef stream);

}  // namespace cistern
