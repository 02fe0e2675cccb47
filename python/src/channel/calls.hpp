#pragma once

#include <functional>
#include <optional>

#include "cistern/channel/metadata.hpp"
#include "cistern/channel/result.hpp"
#include "core/gil.hpp"

// What the two ends of a channel share.

namespace cistern::python {

/// In seconds. `None` is no limit.
using Timeout = std::optional<double>;

/// Blocking, and answers Ctrl-C. Repeats a timed call without the GIL until it has an outcome.
ChannelStatus call_in_slices(Timeout timeout,
                             const std::function<ChannelStatus(ChannelTimeout)>& call);

/// Raises the exception for any status but `Ok`.
void require_ok(ChannelStatus status, const char* operation);

using Metadata = Hinted<"cistern._types.Metadata">;
MetadataMap to_metadata(nb::handle mapping);
Metadata from_metadata(const MetadataMap& map);

}  // namespace cistern::python
