#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include <array>
#include <fstream>

#include "channel/faults/linux/forked.hpp"
#include "support/backends.hpp"

// Peers in containers of their own, and of other users.

namespace cistern::test {
namespace {

constexpr int kNotAllowed = 3;

/// Runs `body` as process 1 of new PID and mount namespaces, with a full /dev/shm of one page and
/// no way to look into other processes.
void contained(const std::function<void()>& body) {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  constexpr int kSpaces = CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWIPC | CLONE_NEWUTS;
  if (unshare(kSpaces) != 0) {
    if (unshare(kSpaces | CLONE_NEWUSER) != 0) _exit(kNotAllowed);
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user << ' ' << user << " 1";
    std::ofstream("/proc/self/gid_map") << group << ' ' << group << " 1";
  }
  if (mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
      mount("tmpfs", "/dev/shm", "tmpfs", 0, "size=4k") != 0 || sethostname("box", 3) != 0) {
    _exit(kNotAllowed);
  }
  std::ofstream("/dev/shm/full") << std::string(4096, 'x');
  std::array<sock_filter, 6> rules = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 3, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pidfd_getfd, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
  }};
  const sock_fprog program = {rules.size(), rules.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    _exit(kNotAllowed);
  }
  _exit(Forked([&] {
          ASSERT_EQ(getpid(), 1);
          prctl(PR_SET_DUMPABLE, 0);
          body();
        }).wait());
}

using ProcessesIsolated = FaultyChannel;

TEST_F(ProcessesIsolated, TalkAndNoticeADeathAcrossContainers) {
  if (Forked([] { contained([] {}); }).wait() == kNotAllowed) {
    GTEST_SKIP() << "this system gives a test no namespaces";
  }
  Forked receiving([&] {
    contained([&] {
      Receiver receiver(kChannel, cpu);
      for (int i = 0; i < 20; ++i) EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
      EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
    });
  });
  // Their threads have the same ids.
  Forked sending([&] {
    contained([&] {
      Sender sender(kChannel, cpu, {.max_frame_bytes = 8 << 20});
      ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
      for (std::uint64_t sequence = 0; sequence < 20;) send_next(sender, sequence, kPatience);
      _exit(0);
    });
  });
  EXPECT_EQ(sending.wait(), 0);
  EXPECT_EQ(receiving.wait(), 0);
}

TEST_F(ProcessesIsolated, AnotherUserIsTurnedAwayEvenIfTheFolderLetsItIn) {
  constexpr uid_t kNobody = 65534;
  if (Forked([] { _exit(setuid(kNobody) == 0 ? 0 : kNotAllowed); }).wait() != 0) {
    GTEST_SKIP() << "only root can play another user";
  }
  Receiver receiver(kChannel, cpu);
  const std::vector<std::filesystem::path> files = folder.files();
  const std::filesystem::path door = *std::ranges::find_if(
      files, [](const std::filesystem::path& file) { return is_socket(file); });
  const auto knock = [&] {
    ASSERT_EQ(setuid(kNobody), 0);
    sockaddr_un address{.sun_family = AF_UNIX};
    door.string().copy(address.sun_path, sizeof address.sun_path - 1);
    const int caller = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (connect(caller, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) _exit(errno);
    ASSERT_EQ(write(caller, "no welcome", 10), 10);
  };
  using std::filesystem::perms;
  permissions(folder.path(), perms::all);
  EXPECT_EQ(Forked(knock).wait(), EACCES);

  permissions(door.parent_path(), perms::owner_all | perms::group_exec | perms::others_exec);
  permissions(door, perms::all);
  EXPECT_EQ(Forked(knock).wait(), 0);
  // From this user, that message would have ended the receiver.
  Sender sender(kChannel, cpu, options);
  std::uint64_t sequence = 0;
  send_next(sender, sequence, {});
  EXPECT_TRUE(whole(must(receiver.receive(kPatience))));
}

}  // namespace
}  // namespace cistern::test
