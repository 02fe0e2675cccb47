#pragma once

#include <memory>
#include <span>

#include "channel/process.hpp"
#include "channel/race.hpp"

namespace cistern::bench {

/// Starts a RouDi, iceoryx's daemon, with room for these frames. Throws `Unavailable`.
std::unique_ptr<Daemon> start_roudi(std::span<const std::size_t> frame_bytes);

/// One link for each configuration that may be iceoryx's fastest.
Links iceoryx_links(Pair& pair, std::size_t frame_bytes);

}  // namespace cistern::bench
