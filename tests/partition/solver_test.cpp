#include <filesystem>

#include "cluster/job.hpp"
#include "partition/fixture.hpp"
#include "support/system.hpp"

// The example dg_advection, against the errors that Trixi.jl publishes for the same method.

namespace cistern::test {
namespace {

struct Case {
  const char* options;
  double error;
};
constexpr std::array<Case, 3> kCases = {
    {{"--velocity 1 --elements 16 --cfl 1.6", 6.0388296448e-6},
     {"--velocity 0.2,-0.7 --elements 16 --cfl 1.6", 8.3119476731e-6},
     {"--velocity 0.2,-0.7,0.5 --elements 8 --cfl 1.2", 1.6263963871e-4}}};

std::string solver() {
  return std::filesystem::path(own_program()).replace_filename("dg_advection");
}

void expect_error(const Outcome& outcome, const Case& problem) {
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::size_t last = outcome.output.rfind("\nL2 ");
  ASSERT_NE(last, std::string::npos) << outcome.output;
  EXPECT_NEAR(std::stod(outcome.output.substr(last + 4)), problem.error, 1e-8 * problem.error)
      << problem.options;
}

using ProcessesSolving = EveryBackend;
CISTERN_ON_EVERY_BACKEND(ProcessesSolving);

TEST_P(ProcessesSolving, ReachThePublishedErrorsInAnyPartitions) {
  for (const auto& [problem, partitions] : {std::pair(0, 1), {0, 20}, {1, 7}, {2, 3}}) {
    expect_error(
        run_shell(fmt::format("{} '{}' {} --partitions {} --device {}", emulator(), solver(),
                              kCases.at(problem).options, partitions, device().name())),
        kCases.at(problem));
  }
}

using ProcessesSolvingTogether = WithMpiOnEveryBackend;
CISTERN_ON_EVERY_BACKEND(ProcessesSolvingTogether);

TEST_P(ProcessesSolvingTogether, PassHalosWithinAndBetweenHosts) {
  for (const auto& [problem, hosts] : {std::pair(1, "aab"), {2, "ab"}}) {
    const std::string arguments =
        fmt::format("{} --partitions 2 --device {}", kCases.at(problem).options, name(GetParam()));
    expect_error(run_job({.hosts = hosts, .program = solver(), .arguments = arguments}),
                 kCases.at(problem));
  }
}

TEST(SolverCommand, NamesWhatIsWrong) {
  for (const auto& [options, reason] :
       {std::pair("--velocity 1,x --elements 4 --cfl 1", "--velocity is 'x'"),
        {"--velocity 1 --cfl 1", "are required"},
        {"--velocity 1,1,1,1 --elements 4 --cfl 1", "4 components"},
        {"--velocity 1,1,1 --elements 9999 --cfl 1", "at most"}}) {
    const Outcome outcome = run_shell(emulator() + ' ' + fmt::format("'{}' {}", solver(), options));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.output, testing::HasSubstr(reason));
  }
}

}  // namespace
}  // namespace cistern::test
