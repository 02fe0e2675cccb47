#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <numeric>

#include "cluster/job.hpp"
#include "support/temp_folder.hpp"

namespace cistern::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

bool mpi_is_loaded() {
  std::ifstream maps("/proc/self/maps");
  const std::string text(std::istreambuf_iterator<char>(maps), {});
  return text.find("libmpi") != std::string::npos;
}

TEST(LoneCluster, IsOneRankAndLoadsNoMpi) {
  const Cluster world = Cluster::world();
  EXPECT_EQ(world.rank(), 0);
  EXPECT_EQ(Cluster::world().size(), 1);
  EXPECT_EQ(world.local_rank(), 0);
  EXPECT_EQ(world.local_size(), 1);
  EXPECT_EQ(world.scope(0), Scope::Local);
  EXPECT_EQ(world.device(), Device::best());
  EXPECT_EQ(world.location(0).host, ProcessLocation::current(Device::cpu()).host);
  world.barrier();
  int value = 7;
  world.broadcast(value, 0);
  EXPECT_THAT(world.all_gather(value), ElementsAre(7));
  EXPECT_FALSE(mpi_is_loaded());
}

TEST(LoneCluster, RefusesRanksThatItLacks) {
  const Cluster world = Cluster::world();
  std::vector<int> values(3);
  EXPECT_THAT([&] { world.scope(1); }, throws<InvalidArgument>("no rank 1; use 0 to 0"));
  EXPECT_THAT([&] { world.location(-1); }, throws<InvalidArgument>("no rank -1"));
  EXPECT_THAT([&] { world.broadcast(values[0], 2); }, throws<InvalidArgument>("no rank 2"));
  EXPECT_THAT([&] { world.send(host_view(values), 0, inline_stream()); },
              throws<InvalidArgument>("is this one; use copy"));
}

// On the hosts "abaa".
using FourRanks = EveryBackend;
CISTERN_IN_JOB(FourRanks, DeviceKind::Cpu);

TEST_P(FourRanks, KnowWhereTheyAre) {
  const Cluster world = Cluster::world();
  ASSERT_EQ(world.size(), 4);
  EXPECT_TRUE(mpi_is_loaded());
  EXPECT_THAT(world.all_gather(world.rank()), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(world.all_gather(world.local_rank()), ElementsAre(0, 0, 1, 2));
  EXPECT_THAT(world.all_gather(world.local_size()), ElementsAre(3, 1, 3, 3));
  EXPECT_THAT(world.all_gather(world.scope(2)),
              ElementsAre(Scope::Local, Scope::Remote, Scope::Local, Scope::Local));
  EXPECT_STREQ(world.location(1).host.data(), "b");
  EXPECT_EQ(world.location(world.rank()).device_uuid, world.device().properties().uuid);
  const std::vector<Device> gpus = Device::all(DeviceKind::Cuda);
  EXPECT_EQ(world.device(), gpus.empty() ? Device::cpu() : gpus[world.local_rank() % gpus.size()]);
}

TEST_P(FourRanks, BroadcastValuesAndSpans) {
  const Cluster world = Cluster::world();
  double value = world.rank();
  world.broadcast(value, 3);
  EXPECT_EQ(value, 3);

  std::vector<int> expected((17 << 20) / sizeof(int) + 1);
  std::iota(expected.begin(), expected.end(), 0);
  std::vector<int> values = world.rank() == 1 ? expected : std::vector<int>(expected.size());
  world.broadcast(std::span(values), 1);
  EXPECT_TRUE(values == expected);
}

TEST_P(FourRanks, PassABarrierOnlyTogether) {
  const Cluster world = Cluster::world();
  const std::filesystem::path folder = std::getenv("CISTERN_RUNTIME_DIR");
  if (world.rank() == 2) usleep(50'000);
  std::ofstream(folder / std::to_string(world.rank())).put('x');
  world.barrier();
  for (int rank = 0; rank < 4; ++rank) EXPECT_TRUE(exists(folder / std::to_string(rank)));
}

TEST_P(FourRanks, OutliveAForkedChildsExit) {
  const Cluster world = Cluster::world();
  for (const int status : {0, 5}) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      try {
        world.barrier();
      } catch (const InvalidState&) {
        std::exit(status);
      }
      _exit(99);
    }
    int outcome = 0;
    waitpid(child, &outcome, 0);
    EXPECT_EQ(outcome, W_EXITCODE(status, 0));
  }
  EXPECT_THAT(world.all_gather(world.rank()), ElementsAre(0, 1, 2, 3));
}

TEST_P(FourRanks, RunProgramsThatAreNoRanks) {
  ASSERT_EQ(Cluster::world().size(), 4);
  const Outcome outcome = run_shell(own_program() + " '--gtest_filter=LoneCluster.IsOneRank*'");
  EXPECT_THAT(outcome.output, HasSubstr("[  PASSED  ] 1 test"));
}

using OneOff = EveryBackend;
CISTERN_IN_JOB(OneOff, DeviceKind::Cpu);

TEST_P(OneOff, Joins) { EXPECT_EQ(Cluster::world().size(), 2); }

TEST_P(OneOff, ExitsWithAnError) {
  const Cluster world = Cluster::world();
  if (world.rank() == 1) {
    std::printf("last words");
    std::exit(7);
  }
  world.barrier();
  std::puts("passed the barrier");
}

using ProcessesOfWorld = WithMpi;

TEST_F(ProcessesOfWorld, WorkOverSharedMemory) { expect_passes({"abaa", "FourRanks.*"}); }
TEST_F(ProcessesOfWorld, WorkOverTcp) { expect_passes({"abaa", "FourRanks.*", Wire::Tcp}); }

TEST_F(ProcessesOfWorld, AllEndWhenOneExitsWithAnError) {
  const Outcome outcome = run_job({"aab", "OneOff.ExitsWithAnError*"});
  EXPECT_EQ(outcome.status, 7) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("last words"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("passed the barrier")));
}

TEST_F(ProcessesOfWorld, FindThePlugInOrNameTheRemedy) {
  const TempFolder folder;
  const std::filesystem::path program = own_program();
  const std::filesystem::path plugin = program.parent_path() / "../lib/libcistern_mpi.so.1";
  create_directories(folder / "bin");
  create_directories(folder / "lib");
  copy_file(program, folder / "bin/moved");
  // With no launcher behind these settings, a plug-in that is found starts an MPI of one rank.
  const auto join = [&](const std::string& settings) {
    return run_shell(settings + " SLURM_STEP_NUM_TASKS=2 CISTERN_TEST_JOB=1 " +
                     "OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self " +
                     (folder / "bin/moved").string() + " '--gtest_filter=OneOff.Joins*'")
        .output;
  };
  if (const std::string output = join(""); output.find("MPI sees one") == std::string::npos) {
    // Else the loader has been told of a plug-in, as a shared build's is.
    EXPECT_THAT(output, HasSubstr("put libcistern_mpi.so.1 in ../lib from the program or on"));
  }
  EXPECT_THAT(join("LD_LIBRARY_PATH=" + plugin.parent_path().string()), HasSubstr("MPI sees one"));
  copy_file(plugin, folder / "lib" / plugin.filename());
  EXPECT_THAT(join(""), HasSubstr("MPI sees one"));
}

}  // namespace
}  // namespace cistern::test
