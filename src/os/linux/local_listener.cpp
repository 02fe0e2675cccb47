#include "os/local_listener.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <string>

#include "os/linux/descriptor.hpp"

namespace cistern::os {
namespace {

constexpr int kWaitingConnections = 64;

/// An address holds 107 bytes, so a longer path goes through a handle of its folder.
class SocketAddress {
 public:
  explicit SocketAddress(const std::filesystem::path& path) {
    std::string text = path.string();
    if (text.size() >= sizeof address_.sun_path) {
      folder_ = Descriptor(system_call(
          [&] { return open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC); }));
      text = "/proc/self/fd/" + std::to_string(folder_.get()) + '/' + path.filename().string();
    }
    if (text.size() >= sizeof address_.sun_path) throw_error(ENAMETOOLONG);
    text.copy(address_.sun_path, text.size());
  }

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

 private:
  Descriptor folder_;
  sockaddr_un address_{.sun_family = AF_UNIX};
};

Descriptor new_socket() {
  return Descriptor(system_call(
      [] { return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }));
}

bool of_this_user(const Descriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

}  // namespace

struct LocalListener::State {
  Descriptor socket = new_socket();
};

LocalListener::LocalListener(const std::filesystem::path& path)
    : state_(std::make_unique<State>()) {
  const SocketAddress address(path);
  unlink(path.c_str());
  system_call([&] { return bind(state_->socket.get(), address.get(), sizeof(sockaddr_un)); });
  system_call([&] { return listen(state_->socket.get(), kWaitingConnections); });
}

LocalListener::~LocalListener() = default;

std::optional<Handle> LocalListener::accept() {
  while (true) {
    Descriptor connection(accept4(state_->socket.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (connection.valid()) {
      if (of_this_user(connection)) return connection.release();
    } else if (errno == EAGAIN) {
      return std::nullopt;
    } else if (errno != EINTR && errno != ECONNABORTED) {
      throw_error(errno);
    }
  }
}

std::optional<Handle> connect_to(const std::filesystem::path& path) {
  const SocketAddress address(path);
  Descriptor connection = new_socket();
  if (connect(connection.get(), address.get(), sizeof(sockaddr_un)) != 0) {
    if (errno == EAGAIN || errno == EINTR) return std::nullopt;
    throw_error(errno);
  }
  if (!of_this_user(connection)) throw_error(EACCES);
  return connection.release();
}

}  // namespace cistern::os
