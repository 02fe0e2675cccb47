#include <fcntl.h>
#include <sys/ptrace.h>

#include <fstream>

#include "channel/faults/linux/forked.hpp"
#include "support/sanitized.hpp"

// A death inside the library: after each store to shared memory that passes a frame, and on each
// side of each system call that opens or closes a channel.

namespace cistern::test {
namespace {

constexpr int kNoTracing = 3;
constexpr const char* kTooManyInstructions =
    "a sanitizer's instructions are too many to step through";

/// The start of each queue and slot that a traced child maps, which is all that these tests touch.
class SharedMemoryOf {
 public:
  explicit SharedMemoryOf(pid_t child)
      : memory_(open(("/proc/" + std::to_string(child) + "/mem").c_str(), O_RDONLY | O_CLOEXEC)) {
    std::ifstream maps("/proc/" + std::to_string(child) + "/maps");
    for (std::string line; std::getline(maps, line);) {
      if (line.find("memfd:cistern") == std::string::npos) continue;
      std::size_t dash = 0;
      const std::size_t start = std::stoul(line, &dash, 16);
      const std::size_t size = std::stoul(line.substr(dash + 1), nullptr, 16) - start;
      parts_.emplace_back(start, std::string(std::min<std::size_t>(size, 192 << 10), 0));
    }
    changed();
  }

  bool changed() {
    bool any = false;
    for (auto& [start, content] : parts_) {
      now_.resize(content.size());
      EXPECT_GT(pread(static_cast<int>(memory_.get()), now_.data(), now_.size(), start), 0);
      if (now_ == content) continue;
      content = now_;
      any = true;
    }
    return any;
  }

 private:
  NativeHandle memory_;
  std::vector<std::pair<off_t, std::string>> parts_;
  std::string now_;
};

class ProcessesStepped : public FaultyChannel {
 protected:
  using Request = decltype(PTRACE_SYSCALL);

  void SetUp() override {
    if (Forked([] { stop_for_parent(); }).next_event() == kNoTracing) {
      GTEST_SKIP() << "this system lets no process trace its child";
    }
  }

  static void stop_for_parent() {
    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0) _exit(kNoTracing);
    raise(SIGSTOP);
  }

  /// Runs `body` afresh for each step between its `stop_for_parent` and its `_exit`, kills it there
  /// and calls `check`. An instruction is a step if it changes shared memory. Gives the kills.
  static long kill_at_each(
      Request step, const std::function<void()>& body, const std::function<void()>& check,
      const std::function<void()>& before_stop = [] {}) {
    for (long kills = 0; !HasFailure(); ++kills) {
      Forked child(body);
      before_stop();
      std::optional<int> end = child.next_event();
      std::optional<SharedMemoryOf> shared;
      if (step == PTRACE_SINGLESTEP && !end) shared.emplace(child.id());
      for (long steps = 0; steps < kills && !end;) {
        ptrace(step, child.id(), nullptr, nullptr);
        end = child.next_event();
        if (!end && (!shared || shared->changed())) ++steps;
      }
      child.kill();
      check();
      if (!end) continue;
      EXPECT_EQ(*end, 0);
      return kills;
    }
    return 0;
  }

  /// Takes all that a dead sender has left.
  static void drain(Receiver& receiver, std::uint64_t at_least) {
    std::uint64_t next = 0;
    while (const auto frame = receiver.try_receive()) {
      EXPECT_EQ(frame->sequence(), next++);
      EXPECT_TRUE(whole(*frame));
    }
    EXPECT_GE(next, at_least);
  }
};

TEST_F(ProcessesStepped, ASenderDiesAtEachStoreOfAFrame) {
  if (kSanitized) GTEST_SKIP() << kTooManyInstructions;
  Receiver receiver(kChannel, cpu);
  const auto body = [&] {
    Sender sender(kChannel, cpu, options);
    sender.reserve(2);
    std::uint64_t sequence = 0;
    send_next(sender, sequence, {});
    const Words words = words_at(1);
    stop_for_parent();
    Loan<std::uint32_t> loan = must(sender.loan<std::uint32_t>(words.size()));
    std::ranges::copy(words, loan.span().begin());
    sender.publish(std::move(loan));
    _exit(0);
  };
  EXPECT_GT(kill_at_each(PTRACE_SINGLESTEP, body, [&] { drain(receiver, 1); }), 5);
}

TEST_F(ProcessesStepped, AReceiverDiesAtEachStoreOfAFrame) {
  if (kSanitized) GTEST_SKIP() << kTooManyInstructions;
  Sender sender(kChannel, cpu, options);
  std::uint64_t sequence = 0;
  const auto body = [&] {
    Receiver receiver(kChannel, cpu, {.lag = LagPolicy::DropOldest});
    must(receiver.receive()).release();
    stop_for_parent();
    must(receiver.receive()).release();
    _exit(0);
  };
  const auto feed = [&] {
    ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
    // The next frame takes the same slot, which the child need not map in single steps.
    ASSERT_TRUE(eventually([&] { return sender.stats().free_slots == 2; }));
    ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
  };
  const auto check = [&] { EXPECT_TRUE(recovers(sender)); };
  EXPECT_GT(kill_at_each(PTRACE_SINGLESTEP, body, check, feed), 2);
}

TEST_F(ProcessesStepped, ASenderDiesAtEachSystemCallOfItsLife) {
  Receiver receiver(kChannel, cpu);
  const auto body = [&] {
    stop_for_parent();
    Sender sender(kChannel, cpu, options);
    for (std::uint64_t sequence = 0; sequence < 2;) send_next(sender, sequence, {});
    sender.end();
    _exit(0);
  };
  const auto check = [&] {
    drain(receiver, 0);
    Sender next(kChannel, cpu, options);
    std::uint64_t sequence = 0;
    send_next(next, sequence, {});
    next.end();
    // Its welcome may bring to light one that the dead sender had no time to announce.
    std::optional<Frame> frame = receiver.try_receive();
    if (!frame) frame = receiver.try_receive();
    EXPECT_TRUE(frame && whole(*frame));
    EXPECT_EQ(receiver.try_receive().status(), ChannelStatus::Ended);
  };
  EXPECT_GT(kill_at_each(PTRACE_SYSCALL, body, check), 50);
}

TEST_F(ProcessesStepped, AReceiverDiesAtEachSystemCallOfItsLife) {
  Sender sender(kChannel, cpu, options);
  std::uint64_t sequence = 0;
  const auto body = [&] {
    stop_for_parent();
    static_cast<void>(Receiver(kChannel, cpu).try_receive());
    _exit(0);
  };
  const auto check = [&] {
    for (int i = 0; i < 2; ++i)
      ASSERT_EQ(send_next(sender, sequence, kPatience), ChannelStatus::Ok);
    EXPECT_TRUE(recovers(sender));
  };
  EXPECT_GT(kill_at_each(PTRACE_SYSCALL, body, check), 30);
}

TEST_F(ProcessesStepped, TheOnlyMemberDiesAtEachSystemCallOfItsLife) {
  const auto body = [&] {
    stop_for_parent();
    const Receiver receiver(kChannel, cpu);
  };
  const auto check = [&] {
    EXPECT_EQ(Sender(kChannel, cpu, options).stats().receivers, 0U);
    EXPECT_THAT(folder.files(), testing::IsEmpty());
  };
  EXPECT_GT(kill_at_each(PTRACE_SYSCALL, body, check), 30);
}

}  // namespace
}  // namespace cistern::test
