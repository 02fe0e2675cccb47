#include "channel/process.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cistern/core/error.hpp"
#include "cistern/core/native_handle.hpp"

namespace cistern::bench {
namespace {

[[noreturn]] void be_child(const std::function<void()>& work, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) std::_Exit(1);
  try {
    work();
  } catch (const std::exception& error) {
    fmt::print(stderr, "cistern_bench_channel: {}\n", error.what());
    std::exit(1);
  }
  std::exit(0);
}

}  // namespace

Process::Process(const std::function<void()>& work) {
  std::fflush(stdout);
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) throw IoError("cannot start a process: ", std::strerror(errno));
  if (id_ == 0) be_child(work, parent);
}

Process::~Process() {
  if (outcome_) return;
  kill(id_, SIGTERM);
  waitpid(id_, nullptr, 0);
}

std::optional<bool> Process::outcome() {
  int status = 0;
  if (!outcome_ && waitpid(id_, &status, WNOHANG) == id_) outcome_ = status == 0;
  return outcome_;
}

Daemon::Daemon(const std::function<void(const Stay&)>& serve) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw IoError("cannot make a pipe: ", std::strerror(errno));
  const NativeHandle reading(ends[0]);
  NativeHandle writing(ends[1]);
  char up = 0;
  process_.emplace([&] {
    // Blocked before the server has threads, so that it always gets to remove its files.
    sigset_t stops;
    sigemptyset(&stops);
    for (const int stop : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&stops, stop);
    sigprocmask(SIG_BLOCK, &stops, nullptr);
    serve([&] {
      int stop = 0;
      if (write(ends[1], &up, 1) == 1) sigwait(&stops, &stop);
    });
  });
  writing = {};
  if (read(ends[0], &up, 1) == 1) return;
  while (running()) usleep(1000);
}

}  // namespace cistern::bench
