#include "support/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "support/system.hpp"

namespace cistern::test {
namespace {

int number_of(const NativeHandle& handle) { return static_cast<int>(handle.get()); }

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

void Peer::write(std::span<const std::byte> bytes) {
  if (::send(number_of(values_), bytes.data(), bytes.size(), MSG_NOSIGNAL) < 0) {
    throw PeerClosed("the peer cannot be told: ", std::strerror(errno));
  }
}

void Peer::read(std::span<std::byte> bytes) {
  pollfd watched{.fd = number_of(values_), .events = POLLIN};
  if (poll(&watched, 1, static_cast<int>(kPatience.count())) <= 0)
    throw IoError("the peer says nothing");
  const ssize_t size = recv(watched.fd, bytes.data(), bytes.size(), MSG_TRUNC);
  if (size <= 0) throw PeerClosed("the peer has ended");
  if (std::cmp_not_equal(size, bytes.size())) {
    throw IoError("the peer told ", size, " bytes, not ", bytes.size());
  }
}

std::intptr_t ChildProcess::start(std::vector<std::string> arguments,
                                  std::vector<std::string> environment, Kept kept) {
  arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe"));
  std::istringstream words(emulator());
  arguments.insert(arguments.begin(), std::istream_iterator<std::string>(words), {});
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string_view name(*setting, std::strcspn(*setting, "=") + 1);
    const auto replaces = [&](const std::string& own) { return own.starts_with(name); };
    if (std::ranges::none_of(environment, replaces)) environment.emplace_back(*setting);
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Duplicating a descriptor onto itself keeps it open, in this child alone.
  for (const NativeHandle* handle : kept) {
    posix_spawn_file_actions_adddup2(&actions, number_of(*handle), number_of(*handle));
  }
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, arguments[0].c_str(), &actions, nullptr, null_terminated(arguments).data(),
                   null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw IoError("the child cannot start: ", std::strerror(error));
  return id;
}

ChildProcess::~ChildProcess() { kill(); }

int ChildProcess::wait() {
  if (!status_) {
    int status = 0;
    while (waitpid(static_cast<pid_t>(id_), &status, 0) < 0 && errno == EINTR) continue;
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return *status_;
}

int ChildProcess::kill() {
  if (!status_) ::kill(static_cast<pid_t>(id_), SIGKILL);
  return wait();
}

void ChildProcess::stop() {
  ::kill(static_cast<pid_t>(id_), SIGSTOP);
  siginfo_t stopped{};
  waitid(P_PID, static_cast<id_t>(id_), &stopped, WSTOPPED | WEXITED | WNOWAIT);
}

void ChildProcess::resume() { ::kill(static_cast<pid_t>(id_), SIGCONT); }

void become_child() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

NativeHandle inherited_handle(const char* number) {
  NativeHandle handle(std::stoi(number));
  fcntl(number_of(handle), F_SETFD, FD_CLOEXEC);
  return handle;
}

void expect_a_crash() {
  prctl(PR_SET_DUMPABLE, 0);
  signal(SIGSEGV, SIG_DFL);
}

void kill_self() {
  while (true) raise(SIGKILL);
}

}  // namespace cistern::test
