#include "os/memory_limits.hpp"

#include <gmock/gmock.h>

#include "support/temp_folder.hpp"

namespace cistern::test {
namespace {

using testing::FieldsAre;

/// The files of a made-up machine with 1,024,000 bytes of memory.
class MemoryLimits : public testing::Test {
 protected:
  MemoryLimits() {
    write("proc/meminfo", "MemTotal: 1000 kB\nMemAvailable: 500 kB\nSwapTotal: 100 kB\n");
  }

  void write(const std::string& name, std::string_view content) {
    std::filesystem::create_directories((root_ / name).parent_path());
    root_.write(name, content);
  }

  os::MemoryLimits limits() const { return os::memory_limits(root_ / "."); }

 private:
  TempFolder root_;
};

TEST_F(MemoryLimits, AreTheMachinesWhereNoGroupHasOne) {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_THAT(limits(), FieldsAre(1'024'000, 512'000, 102'400));
}

TEST_F(MemoryLimits, AreThoseOfTheTightestGroupAbove) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/memory.max", "9000\n");
  write("sys/fs/cgroup/job/memory.current", "8000\n");
  write("sys/fs/cgroup/job/memory.stat", "inactive_file 300\nactive_file 20\n");
  write("sys/fs/cgroup/job/step/memory.max", "50000\n");
  write("sys/fs/cgroup/job/step/memory.swap.max", "0\n");
  EXPECT_THAT(limits(), FieldsAre(9000, 1320, 0));
}

TEST_F(MemoryLimits, AreAtTheMountInAContainerWithTheOldGroups) {
  write("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/12ab\n0::/\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "9500\n");
  write("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "12000\n");
  EXPECT_THAT(limits(), FieldsAre(9000, 0, 3000));
}

}  // namespace
}  // namespace cistern::test
