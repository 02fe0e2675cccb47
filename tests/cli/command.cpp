#include "command.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace cistern::test {
namespace {

namespace fs = std::filesystem;

std::string shell_word(const fs::path& path) {
  std::string word = "'";
  for (const char c : path.string()) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string script_for(const TempFolder& folder, const TempFolder& streams,
                       const std::string& command) {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  std::string script = "PATH=" + shell_word(programs) + ":\"$PATH\"\n";
  script += "SAMPLE=" + shell_word(fs::absolute("examples/data/street.pcd")) + "\n";
  script += "exec </dev/null >" + shell_word(streams / "out") + " 2>" + shell_word(streams / "err");
  return script + "\ncd " + shell_word(folder / ".") + " || exit\n" + command;
}

Result result_of(int status, const TempFolder& streams) {
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content_of(streams / "out"),
          content_of(streams / "err")};
}

}  // namespace

Result shell(const TempFolder& folder, const std::string& command) {
  const TempFolder streams;
  return result_of(std::system(script_for(folder, streams, command).c_str()), streams);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Job::Job(const TempFolder& folder, const std::string& command) {
  streams_.write("out", "");
  streams_.write("err", "");
  std::string shell = "/bin/sh", option = "-c";
  std::string script = script_for(folder, streams_, "exec " + command);
  const std::array<char*, 4> words = {shell.data(), option.data(), script.data()};
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&id_, words[0], nullptr, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw IoError("cannot start ", command);
}

Job::~Job() {
  if (ended_) return;
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Job::signal(int number) const { kill(id_, number); }

testing::AssertionResult Job::says(const std::string& text) const {
  if (eventually([&] { return (out() + err()).find(text) != std::string::npos; })) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "output '" << out() << "', messages '" << err() << "'";
}

Result Job::finish() {
  int status = SIGKILL;
  ended_ = eventually([&] { return waitpid(id_, &status, WNOHANG) == id_; });
  return result_of(status, streams_);
}

OwnChannels::OwnChannels() { setenv("CISTERN_RUNTIME_DIR", folder_.path().c_str(), 1); }
OwnChannels::~OwnChannels() { unsetenv("CISTERN_RUNTIME_DIR"); }

testing::AssertionResult fails(const Result& result, int status, const std::string& cause) {
  const std::string& line = result.err;
  if (result.status == status && result.out.empty() && line.starts_with("cistern: ") &&
      std::ranges::count(line, '\n') == 1 && line.find(cause) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << result.status << ", output '" << result.out
                                     << "', messages '" << line << "'";
}

testing::AssertionResult ends_in_failure(const Result& result, const std::string& cause) {
  const std::size_t line = result.err.find("cistern: ");
  return fails({result.status, "", result.err.substr(line == std::string::npos ? 0 : line)}, 1,
               cause);
}

}  // namespace cistern::test
