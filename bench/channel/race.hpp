#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "channel/link.hpp"

namespace cistern::bench {

using Links = std::vector<std::unique_ptr<Link>>;

/// One way, as half a round trip.
struct Latency {
  /// The median over batches of round trips, with the clock read once a batch. Ratios use this: a
  /// reading in every trip would add to both sides, and pull them towards 1.
  double typical_us = 0;
  double p50_us = 0;  ///< Of single round trips, less the cost of the clock, like the next.
  double p99_us = 0;
};

struct RaceOptions {
  std::chrono::milliseconds duration;
  int batch_trips = 0;
};

/// Has each link make its slots, mappings and threads.
void warm_up(const Links& links);

/// The links take short turns until the time is up, so that a change in the machine's load or
/// clocks falls on all of them alike. Only the leader's result means anything.
std::vector<Latency> race(Pair& pair, const Links& links, const RaceOptions& options);

/// What one reading of the clock costs.
double clock_cost_us();

/// "typical (p50, p99)" in microseconds.
std::string to_string(const Latency& latency, int decimals);

/// Such as "4 KiB".
std::string size_name(std::size_t size_bytes);

}  // namespace cistern::bench
