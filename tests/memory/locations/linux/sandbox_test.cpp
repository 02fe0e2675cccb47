#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "support/child_process.hpp"
#include "support/memory_kinds.hpp"
#include "support/system.hpp"

namespace cistern::test {
namespace {

/// Has this process's calls of mbind refused, as Docker does by default.
void forbid_mbind() {
  std::array<sock_filter, 4> steps = {
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mbind, 0, 1),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
       BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter = {steps.size(), steps.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
}

const Role kWithoutMbind("without mbind", [](Peer& /*parent*/) {
  forbid_mbind();
  EXPECT_THAT([] { Allocation(Location::host().with_numa_node(0), 1); },
              throws<Unavailable>("SYS_NICE"));
});

TEST(ProcessesWithLimits, AreToldThatTheyMayNotBind) {
  if (emulated()) GTEST_SKIP() << kNotEmulated;
  EXPECT_EQ(ChildProcess(kWithoutMbind).wait(), 0);
}

const Role kWithSmallFiles("with small files", [](Peer& /*parent*/) {
  const rlimit limit = {64 << 20, 64 << 20};
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
  EXPECT_THAT([&] { Allocation(Location::host().with_sharing(), limit.rlim_cur + 1); },
              throws<IoError>("ulimit -f"));
});

TEST(ProcessesWithLimits, SurviveALimitOnFileSizes) {
  EXPECT_EQ(ChildProcess(kWithSmallFiles).wait(), 0);
}

}  // namespace
}  // namespace cistern::test
