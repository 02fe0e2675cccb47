#include "child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

namespace cistern::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kMaxTextBytes = 4096;

int descriptor_of(const HandleSocket& socket) { return static_cast<int>(socket.native().get()); }

/// The connection is the child's standard input, so it needs no argument.
pid_t spawn(std::vector<std::string> arguments, int connection) {
  arguments.insert(arguments.begin(), "cistern");
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, connection, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t id = 0;
  const int error = posix_spawn(&id, "/proc/self/exe", &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw IoError("cannot start a process: ", std::generic_category().message(error));
  return id;
}

bool readable(int descriptor, Clock::time_point deadline) {
  pollfd watch = {.fd = descriptor, .events = POLLIN};
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (poll(&watch, 1, static_cast<int>(std::max(left, 0ms).count())) > 0) return true;
  } while (Clock::now() < deadline);
  return false;
}

std::string describe(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace

void fill_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);  // It takes the lowest number.
  }
}

Child::Child(std::vector<std::string> arguments)
    : Child(std::move(arguments), HandleSocket::pair()) {}

Child::Child(std::vector<std::string> arguments, std::pair<HandleSocket, HandleSocket> ends)
    : socket_(std::move(ends.first)),
      id_(spawn(std::move(arguments), descriptor_of(ends.second))) {}

Child::~Child() {
  if (!id_) return;
  kill(static_cast<pid_t>(*id_), SIGKILL);
  reap();
}

std::optional<std::string> Child::try_hear(std::chrono::milliseconds patience) {
  if (!readable(descriptor_of(socket_), Clock::now() + patience)) return std::nullopt;
  std::string text(kMaxTextBytes, '\0');
  const ssize_t size = recv(descriptor_of(socket_), text.data(), text.size(), 0);
  if (size <= 0) throw ChildLost(reap().value_or("hung up"));
  text.resize(size);
  return text;
}

void Child::interrupt() {
  if (id_) kill(static_cast<pid_t>(*id_), SIGTERM);
}

std::optional<std::string> Child::reap() {
  // A process that is stuck in a driver may not even die of SIGKILL.
  for (const auto deadline = Clock::now() + 1s; id_ && Clock::now() < deadline;) {
    int status = 0;
    if (const pid_t ended = waitpid(static_cast<pid_t>(*id_), &status, WNOHANG); ended != 0) {
      id_.reset();
      return ended > 0 ? describe(status) : "ended";
    }
    std::this_thread::sleep_for(1ms);
  }
  return std::nullopt;
}

Parent::Parent() : socket_(NativeHandle(STDIN_FILENO)) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // No signal comes from a parent that died before that call.
  pollfd watch = {.fd = STDIN_FILENO};
  if (poll(&watch, 1, 0) > 0) throw IoError("the parent process has gone");
}

void Parent::tell(std::string_view text) {
  text = text.substr(0, kMaxTextBytes);
  if (send(descriptor_of(socket_), text.data(), text.size(), MSG_NOSIGNAL) < 0) {
    throw IoError("the parent process has gone");
  }
}

}  // namespace cistern::cli
