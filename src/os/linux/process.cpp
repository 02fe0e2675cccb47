#include "os/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <string_view>

#include "os/linux/descriptor.hpp"

namespace cistern::os {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> environment = settings;
  for (char** own = environ; own != nullptr && *own != nullptr; ++own) {
    const std::string_view name(*own, std::string_view(*own).find('=') + 1);
    const auto replaces = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::ranges::none_of(settings, replaces)) environment.emplace_back(*own);
  }
  return environment;
}

}  // namespace

bool runs_compilers() { return true; }

bool run_program(const std::vector<std::string>& command, const std::vector<std::string>& settings,
                 const std::filesystem::path& log) {
  const std::vector<std::string> environment = environment_with(settings);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw_error(error);

  // In a process that ignores SIGCHLD this waits, and then fails. The caller checks the output.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0;
}

}  // namespace cistern::os
