#include "cluster/job.hpp"

#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "support/file_content.hpp"
#include "support/temp_folder.hpp"

namespace cistern::test {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

}  // namespace

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Outcome run_shell(const std::string& command) {
  // mpirun passes both streams on in pieces, so in one pipe a message could cut a long line in two.
  const TempFolder folder;
  const std::filesystem::path errors = folder / "errors";
  std::FILE* pipe = popen((command + " 2>'" + errors.string() + "' </dev/null").c_str(), "r");
  if (pipe == nullptr) throw IoError("the shell cannot start");
  Outcome outcome;
  std::array<char, 4096> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), pipe)) {
    outcome.output.append(block.data(), count);
  }
  const int status = pclose(pipe);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  outcome.output += content_of(errors);
  return outcome;
}

Outcome run_job(const Job& job) {
  // Jobs that run side by side share no channels, and none of Open MPI's files.
  const TempFolder folder;
  std::string command = "CISTERN_TEST_JOB=1 CISTERN_RUNTIME_DIR='" + folder.path().string() + "' ";
  command += "mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 300";
  command += " --mca orte_tmpdir_base '" + folder.path().string() + "'";
  command += " --mca odls_base_sigkill_timeout 0 --mca pml ob1 --mca oob_tcp_if_include lo";
  command += job.wire == Wire::Tcp ? " --mca btl self,tcp --mca btl_tcp_if_include lo"
                                   : " --mca btl self,vader";
  const char* separator = " ";
  for (const char host : job.hosts) {
    command += std::exchange(separator, " : ");
    command += std::string("-n 1 env CISTERN_HOST_ID=") + host + " '" + job.program + "'";
    if (!job.arguments.empty()) {
      command += ' ' + job.arguments;
      continue;
    }
    // A rank that fails exits at once, which ends those that wait for it.
    command += " --gtest_fail_fast --gtest_color=no '--gtest_filter=" + job.tests + "'";
  }
  return run_shell(command);
}

void expect_passes(const Job& job) {
  const Outcome outcome = run_job(job);
  const bool all_ran = occurrences(outcome.output, "[  PASSED  ]") == job.hosts.size() &&
                       occurrences(outcome.output, "[  PASSED  ] 0 ") == 0 &&
                       occurrences(outcome.output, "[  SKIPPED ]") == 0;
  EXPECT_TRUE(outcome.status == 0 && all_ran) << "status " << outcome.status << '\n'
                                              << outcome.output;
}

void WithMpi::SetUp() {
  if (CISTERN_HAS_MPI == 0) GTEST_SKIP() << "Cistern was built without MPI";
  if (run_shell("mpirun --version").output.find("Open MPI") == std::string::npos) {
    GTEST_SKIP() << "the tests need Open MPI's mpirun on PATH";
  }
}

void WithMpiOnEveryBackend::SetUp() {
  try {
    Device::parse(name(GetParam()));
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
  WithMpi::SetUp();
}

std::string WithMpiOnEveryBackend::on_backend(const std::string& suites) {
  return suites + ".*/" + std::string(name(GetParam())) + '*';
}

bool in_job() { return std::getenv("CISTERN_TEST_JOB") != nullptr; }

std::vector<DeviceKind> kinds_in_job(std::vector<DeviceKind> kinds) {
  if (!in_job()) kinds.clear();
  return kinds;
}

}  // namespace cistern::test
