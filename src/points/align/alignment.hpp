#pragma once

#include "cistern/points/aligner.hpp"
#include "points/align/search.hpp"

namespace cistern::detail::align {

/// Judges where a search has ended, and puts it in the caller's terms.
Alignment conclude(const Outcome& outcome, const Level& finest, const AlignOptions& options);

}  // namespace cistern::detail::align
