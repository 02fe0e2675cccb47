#include <filesystem>
#include <string>

#include "cistern/cluster/cluster.hpp"
#include "cistern/memory/handle_socket.hpp"
#include "cluster/agreement.hpp"
#include "cluster/cluster_state.hpp"
#include "os/environment.hpp"
#include "os/local_listener.hpp"
#include "os/private_folder.hpp"

namespace cistern {
namespace {

/// Collective. If `step` throws on any rank, all throw, so that none waits for the next step.
template <class Step>
void share_step(const Cluster& cluster, Step step) {
  std::exception_ptr failure;
  std::string reason;
  try {
    step();
  } catch (const Error& error) {
    failure = std::current_exception();
    reason = error.what();
  } catch (const std::runtime_error& error) {
    reason = error.what();
    reason += "; set CISTERN_RUNTIME_DIR to a folder that all ranks of the host can write to";
    failure = std::make_exception_ptr(IoError("share: ", reason));
  }
  const auto first = detail::gravest_complaint(cluster, failure ? 1 : 0, reason);
  if (failure) std::rethrow_exception(failure);
  if (first) throw IoError("share: rank ", first->rank, " failed: ", first->text);
}

std::filesystem::path socket_parent() {
  const std::filesystem::path chosen = os::environment_path("CISTERN_RUNTIME_DIR");
  if (chosen.empty()) return std::filesystem::temp_directory_path();
  std::filesystem::create_directories(chosen);
  return std::filesystem::absolute(chosen);
}

NativeHandle connected(const std::optional<os::Handle>& socket) {
  if (!socket) throw IoError("share: the owner's socket is full; raise net.core.somaxconn");
  return NativeHandle(*socket);
}

}  // namespace

std::optional<ExportedMemory> Cluster::share(const Allocation& allocation, int owner) const {
  state_->require_rank(owner, "share");
  return detail::share_exported(*this, owner, [&] { return export_memory(allocation); });
}

std::optional<ExportedMemory> detail::share_exported(const Cluster& cluster, int owner,
                                                     const std::function<ExportedMemory()>& make) {
  const bool owns = cluster.rank() == owner;
  const bool is_guest = !owns && cluster.scope(owner) == Scope::Local;

  // MPI carries no handles, so it only tells the way to a socket.
  std::optional<ExportedMemory> exported;
  std::optional<os::TemporaryFolder> folder;
  std::optional<os::LocalListener> listener;
  std::string path;
  share_step(cluster, [&] {
    if (!owns) return;
    exported = make();
    if (cluster.local_size() == 1) return;
    path = (folder.emplace(socket_parent(), "cistern-share-").path() / "socket").string();
    listener.emplace(path);
  });
  broadcast_text(cluster, path, owner);

  std::optional<HandleSocket> socket;
  share_step(cluster, [&] {
    if (is_guest) socket.emplace(connected(os::connect_to(path)));
  });
  share_step(cluster, [&] {
    for (int guest = 1; owns && guest < cluster.local_size(); ++guest) {
      HandleSocket(connected(listener->accept())).send(*exported);
    }
  });
  share_step(cluster, [&] {
    if (is_guest) exported = socket->receive();
  });
  return exported;
}

}  // namespace cistern
