#pragma once

#include <string>
#include <vector>

#include "cistern/cluster/cluster.hpp"
#include "support/backends.hpp"

// Tests with several ranks. An outer test, of a suite named `Processes...`, starts mpirun, and
// every rank runs the inner tests that it names. Those are in another program, or exist only in a
// job.

namespace cistern::test {

/// The path of this program.
std::string own_program();

enum class Wire { SharedMemory, Tcp };

struct Job {
  std::string hosts;  ///< A letter for each rank: "aab" puts ranks 0 and 1 on one host.
  std::string tests;  ///< A GoogleTest filter.
  Wire wire = Wire::SharedMemory;
  std::string program = own_program();
  std::string arguments;  ///< For a program that is no test.
};

struct Outcome {
  int status = 0;
  std::string output;  ///< All of standard output, then all of standard error.
};

/// Blocking. Runs a line of the shell.
Outcome run_shell(const std::string& command);
Outcome run_job(const Job& job);

/// Fails unless every rank passes at least one test, and skips none.
void expect_passes(const Job& job);

/// Skips visibly without MPI.
class WithMpi : public testing::Test {
 protected:
  void SetUp() override;
};

/// Likewise, and without the backend.
class WithMpiOnEveryBackend : public WithMpi, public testing::WithParamInterface<DeviceKind> {
 protected:
  void SetUp() override;

  /// The filter for the inner tests of `suites` on this backend.
  static std::string on_backend(const std::string& suites);
};

bool in_job();

/// Nothing outside a job.
std::vector<DeviceKind> kinds_in_job(std::vector<DeviceKind> kinds);

}  // namespace cistern::test

/// For an inner suite that derives from `EveryBackend`.
#define CISTERN_IN_JOB(Suite, ...)                                                                 \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Suite);                                            \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(cistern::test::kinds_in_job({__VA_ARGS__})), \
                           cistern::test::backend_name)
