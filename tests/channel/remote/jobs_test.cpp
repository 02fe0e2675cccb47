#include <csignal>
#include <filesystem>

#include "cluster/job.hpp"

// Starts the tests of the program `channel_ranks`.

namespace cistern::test {
namespace {

Job ranks(const std::string& hosts, const std::string& tests, Wire wire = Wire::SharedMemory) {
  return {hosts, tests, wire,
          std::filesystem::path(own_program()).replace_filename("channel_ranks")};
}

using ProcessesOnTwoHosts = WithMpiOnEveryBackend;
CISTERN_ON_EVERY_DEVICE(ProcessesOnTwoHosts);

// Those with a backend are the behaviour tests of local channels, and `RemoteFrames`.
TEST_P(ProcessesOnTwoHosts, BehaveOverSharedMemory) { expect_passes(ranks("ab", on_backend("*"))); }
TEST_P(ProcessesOnTwoHosts, BehaveOverTcp) {
  expect_passes(
      ranks("ab", on_backend(GetParam() == DeviceKind::Vulkan ? "RemoteFrames" : "*"), Wire::Tcp));
}

using ProcessesOnHosts = WithMpi;

TEST_F(ProcessesOnHosts, RefuseWhatCannotWork) {
  expect_passes(ranks("ab", "RemoteRefusal.*:BadRank.*"));
}

TEST_F(ProcessesOnHosts, MeetAmongFourRanks) {
  for (const Wire wire : {Wire::SharedMemory, Wire::Tcp}) {
    expect_passes(ranks("abca", "ThreeHosts.*", wire));
  }
}

TEST_F(ProcessesOnHosts, UseAnMpiWithoutThreads) { expect_passes(ranks("ab", "OwnMpi.Single*")); }
TEST_F(ProcessesOnHosts, OutliveTheirMpi) { expect_passes(ranks("ab", "OwnMpi.Finalis*")); }

TEST_F(ProcessesOnHosts, AllEndWhenOneIsKilled) {
  const Outcome outcome = run_job(ranks("ab", "KilledRank.*"));
  EXPECT_EQ(outcome.status, 128 + SIGKILL) << outcome.output;
  EXPECT_THAT(outcome.output, testing::HasSubstr("the receiver has a frame"));
  EXPECT_THAT(outcome.output, Not(testing::HasSubstr("the receiver goes on")));
}

}  // namespace
}  // namespace cistern::test
