#include "process.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "cistern/core/error.hpp"

namespace cistern::cli {

std::vector<std::string> command_words(int argc, char** argv) { return {argv, argv + argc}; }

void prepare_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void require_standard_output() {
  if (std::ftell(stdout) < 0 && errno == EBADF) throw IoError("standard output is closed");
}

std::error_code write_failure() { return {errno, std::generic_category()}; }

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::filesystem::path full_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute(path, ignored), ignored);
}

bool messages_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace cistern::cli
