#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "os/handle.hpp"

// Local sockets that have a name in a folder, for the processes of one user. No call blocks, and
// failures throw `std::system_error`. The folder's path may be of any length, and the file's name
// up to 80 bytes.

namespace cistern::os {

/// For one thread at a time.
class LocalListener {
 public:
  /// Replaces whatever socket has that name. The caller removes the file in the end.
  explicit LocalListener(const std::filesystem::path& path);
  ~LocalListener();

  /// The oldest connection that waits. Those of other users are closed.
  std::optional<Handle> accept();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// Succeeds before the listener accepts, and what is sent outlives this end. Nothing if too many
/// connections wait there. Throws `permission_denied` if the listener is another user's.
std::optional<Handle> connect_to(const std::filesystem::path& path);

}  // namespace cistern::os
