#include "channel/iceoryx.hpp"

namespace cistern::bench {

std::unique_ptr<Daemon> start_roudi(std::span<const std::size_t> /*frame_bytes*/) {
  throw Unavailable("this build has none; install libiceoryx-posh-dev and configure again");
}

Links iceoryx_links(Pair& /*pair*/, std::size_t /*frame_bytes*/) { return {}; }

}  // namespace cistern::bench
