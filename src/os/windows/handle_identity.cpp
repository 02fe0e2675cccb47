#include "os/handle_identity.hpp"

namespace cistern::os {

// No driver here closes a handle that it is given.
bool is_duplicate(Handle /*copy*/, Handle /*original*/) noexcept { return true; }

void add_label(Handle /*handle*/, std::uint32_t /*label*/) noexcept {}

std::vector<std::uint32_t> labels_of(Handle /*handle*/) { return {}; }

}  // namespace cistern::os
