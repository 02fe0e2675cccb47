#include "channel/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cistern::bench {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kBatchesPerTurn = 4;

struct Samples {
  std::vector<double> batches_us;
  std::vector<double> trips_us;
};

double percentile(std::vector<double>& values, std::size_t percent) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(values.size() * percent / 100);
  std::ranges::nth_element(values, nth);
  return *nth;
}

/// Times `count` calls in a row, with one reading of the clock between two of them.
template <class Work>
void time_each(int count, std::vector<double>& times_us, Work work) {
  times_us.resize(times_us.size() + count);
  Clock::time_point last = Clock::now();
  for (auto time = times_us.end() - count; time != times_us.end(); ++time) {
    work();
    const Clock::time_point now = Clock::now();
    *time = std::chrono::duration<double, std::micro>(now - last).count();
    last = now;
  }
}

void take_turn(const Pair& pair, Link& link, int batch_trips, Samples& samples) {
  const int single_trips = kBatchesPerTurn * batch_trips;
  link.play(batch_trips);  // The others' turns have emptied the caches.
  if (pair.leads()) {
    time_each(kBatchesPerTurn, samples.batches_us, [&] { link.play(batch_trips); });
    time_each(single_trips, samples.trips_us, [&] { link.play(1); });
  } else {
    link.play(2 * single_trips);
  }
  link.settle();
}

}  // namespace

void warm_up(const Links& links) {
  for (const std::unique_ptr<Link>& link : links) {
    link->play(32);
    link->settle();
  }
}

std::vector<Latency> race(Pair& pair, const Links& links, const RaceOptions& options) {
  std::vector<Samples> samples(links.size());
  const Clock::time_point end = Clock::now() + options.duration;
  do {
    for (std::size_t i = 0; i < links.size(); ++i) {
      take_turn(pair, *links[i], options.batch_trips, samples[i]);
    }
  } while (pair.agree(Clock::now() < end));
  if (!pair.leads()) return {};

  const double clock_us = clock_cost_us();
  std::vector<Latency> latencies;
  latencies.reserve(samples.size());
  for (Samples& times : samples) {
    latencies.push_back({(percentile(times.batches_us, 50) - clock_us) / options.batch_trips / 2,
                         (percentile(times.trips_us, 50) - clock_us) / 2,
                         (percentile(times.trips_us, 99) - clock_us) / 2});
  }
  return latencies;
}

double clock_cost_us() {
  std::vector<double> times_us;
  time_each(10'000, times_us, [] {});
  return percentile(times_us, 50);
}

std::string to_string(const Latency& latency, int decimals) {
  return fmt::format("{0:.{3}f} ({1:.{3}f}, {2:.{3}f})", latency.typical_us, latency.p50_us,
                     latency.p99_us, decimals);
}

std::string size_name(std::size_t size_bytes) {
  constexpr std::array kUnits = {"B", "KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  for (; size_bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) size_bytes /= 1024;
  return fmt::format("{} {}", size_bytes, kUnits[unit]);
}

}  // namespace cistern::bench
