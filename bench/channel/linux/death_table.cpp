#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "channel/channels.hpp"
#include "channel/process.hpp"
#include "channel/tables.hpp"

namespace cistern::bench {
namespace {

constexpr int kDeaths = 7;
constexpr std::size_t kResidentBytes = std::size_t{4} << 30;

/// Opens both kinds of end, and then leaves a child with its handles and grows.
[[noreturn]] void be_doomed(const std::string& name, std::size_t resident_bytes, int heirs_pipe) {
  const Receiver receiver(name + "/in", Device::cpu());
  Sender sender(name + "/out", Device::cpu());
  if (resident_bytes != 0) {
    char nothing = 0;
    if (fork() == 0) _exit(static_cast<int>(read(heirs_pipe, &nothing, 1)));
    // Small pages, which take the longest to free.
    void* memory =
        mmap(nullptr, resident_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, resident_bytes, MADV_NOHUGEPAGE);
    std::memset(memory, 1, resident_bytes);
  }
  sender.wait_for_receivers(1);
  const std::array<int, 1> ready{};
  sender.send(host_view(ready), inline_stream());
  while (true) pause();
}

/// From the signal until the sleeping call of the survivor returns.
double notice_ms(bool of_sender, std::size_t resident_bytes, int round) {
  const std::string name = fmt::format("bench-death-{}", getpid());
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw IoError("cannot make a pipe: ", std::strerror(errno));
  const NativeHandle reading(ends[0]);
  const NativeHandle writing(ends[1]);
  const Process doomed([&] {
    close(ends[1]);
    be_doomed(name, resident_bytes, ends[0]);
  });

  Receiver receiver(name + "/out", Device::cpu());
  Sender sender(name + "/in", Device::cpu(), {.queue_frames = 1});
  if (!receiver.receive(std::chrono::minutes(1))) throw IoError("the peer did not start");
  auto only = sender.loan<int>(1);
  sender.publish(std::move(required(only)));

  std::chrono::steady_clock::time_point killed;
  std::thread killer([&] {
    std::this_thread::sleep_for(
        std::chrono::milliseconds(20 + 3 * round));  // Any phase of a watch.
    killed = std::chrono::steady_clock::now();
    kill(doomed.id(), SIGKILL);
  });
  const bool noticed = of_sender ? receiver.receive().status() == ChannelStatus::SenderLost
                                 : sender.loan<int>(1).has_value();
  const auto now = std::chrono::steady_clock::now();
  killer.join();
  if (!noticed) throw IoError("the survivor was told something else");
  return std::chrono::duration<double, std::milli>(now - killed).count();
}

std::string median_and_worst(bool of_sender, std::size_t resident_bytes) {
  std::array<double, kDeaths> times{};
  for (int round = 0; round < kDeaths; ++round) {
    times[round] = notice_ms(of_sender, resident_bytes, round);
  }
  std::ranges::sort(times);
  return fmt::format("{:.1f} ({:.1f})", times[kDeaths / 2], times.back());
}

}  // namespace

void print_death_table() {
  fmt::print(
      "\nFrom SIGKILL until a sleeping survivor's call returns: the median of {} and the "
      "worst.\n\n| Killed peer | A sender, ms | A receiver, ms |\n|---|---|---|\n",
      kDeaths);
  fmt::print("| Small | {} | {} |\n", median_and_worst(true, 0), median_and_worst(false, 0));
  if (Device::cpu().available_bytes() < 2 * kResidentBytes) return;
  fmt::print("| With 4 GiB resident and a live forked child | {} | {} |\n",
             median_and_worst(true, kResidentBytes), median_and_worst(false, kResidentBytes));
}

}  // namespace cistern::bench
