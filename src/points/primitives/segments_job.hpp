#pragma once

#include "cistern/points/detect_segments.hpp"
#include "core/fault.hpp"

namespace cistern::detail {

/// One call of `detect_segments`, as both backends run it. It looks at one position more than
/// there are codes, where it sees `kNoCode`, so the last boundary always ends the last segment.
struct SegmentsJob {
  const std::uint64_t* codes;
  std::size_t code_count;
  std::uint32_t* starts;
  std::size_t segment_room;
  std::uint32_t* segment_count;
  std::uint32_t* segment_ids;  ///< May be null.

  Fault* fault;
  const char* order_message =
      "detect_segments: the codes do not ascend; sort them first, with enough key_bits";
  const char* room_message =
      "detect_segments: there are {value} segments, but starts has room for {limit}; give it an "
      "element for each segment and one more";

  CISTERN_HOST_DEVICE std::size_t positions() const { return code_count + 1; }

  CISTERN_HOST_DEVICE std::uint64_t code(std::size_t position) const {
    return position < code_count ? codes[position] : kNoCode;
  }

  CISTERN_HOST_DEVICE bool is_boundary(std::size_t position) const {
    return position == 0 || code(position - 1) != code(position);
  }

  CISTERN_HOST_DEVICE bool descends(std::size_t position) const {
    return position != 0 && code(position - 1) > code(position);
  }

  /// `earlier` is the number of boundaries before `position`.
  CISTERN_HOST_DEVICE void place(std::size_t position, bool boundary, std::size_t earlier) const {
    if (boundary && earlier <= segment_room) starts[earlier] = static_cast<std::uint32_t>(position);
    if (segment_ids != nullptr && position < code_count) {
      const auto segment = static_cast<std::uint32_t>(boundary ? earlier : earlier - 1);
      segment_ids[position] = codes[position] == kNoCode ? kNoSegment : segment;
    }
  }

  CISTERN_HOST_DEVICE void finish(std::size_t boundaries, bool ascending) const {
    const std::size_t segments = boundaries - 1;
    *segment_count = 0;
    if (!ascending) {
      raise(fault, Fault::invalid_data(order_message));
    } else if (segments > segment_room) {
      raise(fault, {room_message, segments, segment_room});
    } else {
      *segment_count = static_cast<std::uint32_t>(segments);
    }
  }
};

}  // namespace cistern::detail
