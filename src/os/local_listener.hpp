#pragma once

#include <filesystem>
#include <optional>

#include "os/handle.hpp"

// Local sockets that have a name in a folder, for the processes of one user. No call blocks, and
// failures throw `std::system_error`. The folder's path may be of any length, and the file's name
// up to 80 bytes.

namespace cistern::os {

/// Replaces whatever socket has that name.
Handle listen_at(const std::filesystem::path& path);

/// The oldest connection that waits. Those of other users are closed.
std::optional<Handle> accept_peer(Handle listener);

/// Succeeds before the listener accepts, and what is sent outlives this end. Nothing if too many
/// connections wait there. Throws `permission_denied` if the listener is another user's.
std::optional<Handle> connect_to(const std::filesystem::path& path);

}  // namespace cistern::os
