#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "channel/bare_end.hpp"
#include "channel/channels.hpp"
#include "channel/cores.hpp"
#include "channel/iceoryx.hpp"
#include "channel/tables.hpp"

namespace cistern::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::size_t, 5> kHostSizes = {64, 4 << 10, 256 << 10, 4 << 20, 64 << 20};

class HostEnd {
 public:
  HostEnd(Pair& pair, std::size_t frame_bytes, WaitMode wait)
      : frame_bytes_(frame_bytes), channels_(pair, Device::cpu(), frame_bytes, wait) {}

  void send(std::uint32_t value) {
    auto loan = channels_.sender.loan<std::byte>(frame_bytes_);
    write_payload(required(loan).view().data(), value);
    channels_.sender.publish(std::move(*loan));
  }

  void expect(std::uint32_t value) {
    auto frame = channels_.receiver.receive();
    check_payload(required(frame).bytes().data(), value);
  }

  void settle() {}

 private:
  std::size_t frame_bytes_;
  Channels channels_;
};

/// Threads that the links have started stay free to run elsewhere.
std::vector<Latency> race_pinned(Pair& pair, const Links& links, const RaceOptions& options) {
  const std::array<int, 2> cores = pick_cores();
  warm_up(links);
  pin_to(cores[pair.leads() ? 0 : 1]);
  return race(pair, links, options);
}

void play_polling(Pair& pair, bool with_iceoryx) {
  Links links;
  links.push_back(make_link<BareEnd<WaitMode::Spin>>(pair));
  for (const std::size_t size : kHostSizes) {
    links.push_back(make_link<HostEnd>(pair, size, WaitMode::Spin));
    if (with_iceoryx) std::ranges::move(iceoryx_links(pair, size), std::back_inserter(links));
  }
  const std::vector<Latency> all = race_pinned(pair, links, {.duration = 6s, .batch_trips = 100});
  if (!pair.leads()) return;

  fmt::print("\n| Polling | Cistern, µs | iceoryx, µs | Bare, µs | Of iceoryx | Of bare |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  const Latency& bare = all[0];
  const std::size_t per_size = (all.size() - 1) / kHostSizes.size();
  for (std::size_t row = 0; row < kHostSizes.size(); ++row) {
    const Latency& ours = all[1 + row * per_size];
    std::string theirs = "-", of_theirs = "-";
    if (with_iceoryx) {
      const Latency best =
          std::ranges::min(std::span(&ours + 1, per_size - 1), {}, &Latency::typical_us);
      theirs = to_string(best, 3);
      of_theirs = fmt::format("{:.2f}", ours.typical_us / best.typical_us);
    }
    fmt::print("| {} | {} | {} | {} | {} | {:.2f} |\n", size_name(kHostSizes[row]),
               to_string(ours, 3), theirs, to_string(bare, 3), of_theirs,
               ours.typical_us / bare.typical_us);
  }
}

void play_sleeping(Pair& pair) {
  Links links;
  links.push_back(make_link<BareEnd<WaitMode::Sleep>>(pair));
  for (const std::size_t size : kHostSizes) {
    links.push_back(make_link<HostEnd>(pair, size, WaitMode::Sleep));
  }
  const std::vector<Latency> all = race_pinned(pair, links, {.duration = 4s, .batch_trips = 20});
  if (!pair.leads()) return;

  fmt::print("\n| Sleeping | Cistern, µs | Bare futex, µs | Of bare |\n|---|---|---|---|\n");
  for (std::size_t row = 0; row < kHostSizes.size(); ++row) {
    const Latency& ours = all[1 + row];
    fmt::print("| {} | {} | {} | {:.2f} |\n", size_name(kHostSizes[row]), to_string(ours, 2),
               to_string(all[0], 2), ours.typical_us / all[0].typical_us);
  }
}

std::unique_ptr<Daemon> roudi_if_possible() {
  try {
    return start_roudi(kHostSizes);
  } catch (const Unavailable& error) {
    fmt::print("iceoryx is left out: {}.\n", error.what());
    return nullptr;
  }
}

}  // namespace

void print_host_tables() {
  const std::array<int, 2> cores = pick_cores();
  fmt::print("\n{}, processors {} and {}. 64 bytes of each frame are written and read.\n",
             Device::cpu().properties().model, cores[0], cores[1]);
  {
    const std::unique_ptr<Daemon> roudi = roudi_if_possible();
    if (roudi) fmt::print("iceoryx has the faster of a dropping and a lossless queue.\n");
    Pair::run([&](Pair& pair) { play_polling(pair, roudi != nullptr); });
  }
  Pair::run(play_sleeping);
}

}  // namespace cistern::bench
