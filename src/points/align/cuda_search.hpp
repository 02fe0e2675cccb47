#pragma once

#include "cistern/core/stream.hpp"
#include "points/align/search.hpp"

namespace cistern::detail::align {

/// Passes take turns with two sets of sums, so that they need only one barrier each.
inline constexpr std::size_t kCudaParts = 2 * std::size_t{kStrands};

/// Queued. The whole search, in one kernel. `parts` is scratch memory, and `outcome` is pinned.
void search_on_cuda(const Job& job, Sums* parts, Outcome* outcome, StreamRef stream);

}  // namespace cistern::detail::align
