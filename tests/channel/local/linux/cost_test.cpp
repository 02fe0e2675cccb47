#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>

#include "channel/local/fixture.hpp"
#include "support/child_process.hpp"
#include "support/sanitized.hpp"

namespace cistern::test {
namespace {

thread_local std::size_t heap_calls = 0;

/// From here on, a system call of this thread other than the process's end kills the process.
bool forbid_system_calls() {
  std::array<sock_filter, 5> rules = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 2, 0),
      // Where the machine has no clock that a process can read by itself.
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program = {rules.size(), rules.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

struct Counted {
  static constexpr const char* kName = "counted";
  std::size_t count;
};

constexpr int kNoFilter = 3;

const Role kFrugal("frugal", [](Peer&) {
  Receiver receiver(kChannel, Device::cpu(), {.wait = WaitMode::Spin});
  Sender sender(kChannel, Device::cpu(), {.max_frame_bytes = kSlotBytes, .wait = WaitMode::Spin});
  const ElementType point({{"x", DType::Float32, 0}}, 16);
  FrameLayout layout;
  bool intact = true;
  const auto pass_frames = [&] {
    for (std::size_t i = 1; i < 1000; ++i) {
      Loan<std::size_t> list = must(sender.loan<std::size_t>(i));
      list.span()[0] = i;
      sender.publish(std::move(list), inline_stream());
      intact &= must(receiver.receive(inline_stream())).view<std::size_t>().span()[0] == i;

      layout.clear();
      AnyLoan cloud = must(sender.loan(layout.add("points", point, {i})));
      cloud.set_metadata(Counted{i});
      sender.publish(std::move(cloud));
      const Frame frame = must(receiver.receive());
      intact &= frame.array("points").shape().size() == frame.metadata<Counted>().count;
    }
  };
  // Each slot is mapped, and given room for a layout, when it is first used.
  for (int i = 0; i < 8; ++i) {
    layout.clear();
    sender.publish(must(sender.loan(layout.add("points", point, {1}))));
  }
  while (receiver.try_receive()) continue;
  pass_frames();
  if (!forbid_system_calls()) _exit(kNoFilter);
  heap_calls = 0;
  pass_frames();
  _exit(intact && heap_calls == 0 ? 0 : 1);
});

TEST(ProcessesCost, AWarmHostFrameTakesNoSystemCallAndNoHeap) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer makes system calls of its own";
  const RuntimeFolder folder;
  const int status = ChildProcess(kFrugal).wait();
  if (status == kNoFilter) GTEST_SKIP() << "this system filters no system calls";
  EXPECT_EQ(status, 0) << "1 is the heap, and " << -SIGSYS << " a system call";
}

}  // namespace
}  // namespace cistern::test

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
extern "C" void* __libc_malloc(std::size_t size);  // NOLINT(readability-identifier-naming)

extern "C" void* malloc(std::size_t size) noexcept {
  ++cistern::test::heap_calls;
  return __libc_malloc(size);
}
#endif
