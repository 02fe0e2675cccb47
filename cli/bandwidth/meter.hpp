#pragma once

#include "bandwidth/report.hpp"
#include "cistern/bandwidth/benchmark.hpp"

namespace cistern::cli::bandwidth {

/// Measures rounds, and keeps their memory for the next. Its calls are collective.
class Meter {
 public:
  /// It enters the places that it allocates at in `places`.
  Meter(Benchmark& benchmark, RunOptions options, std::map<std::string, Endpoint>& places)
      : benchmark_(benchmark), options_(std::move(options)), places_(places) {}

  /// Frees what a test with this plan and size has no use for.
  void prepare(const Plan& plan, std::size_t size_bytes);

  /// A result for each link. Throws `Unavailable` if the machine cannot run the round.
  std::vector<Result> measure(const Round& round);
  std::vector<Result> measure_latency(const Round& round);

 private:
  /// Copies share the source at a place, which is number 0. Each destination has another.
  struct Slot {
    Place place;
    int number = 0;

    friend bool operator==(const Slot&, const Slot&) = default;
  };

  Region region_in(const Slot& slot);
  std::vector<Copy> allocate_for(const std::vector<PlannedCopy>& planned);

  Benchmark& benchmark_;
  const RunOptions options_;
  std::map<std::string, Endpoint>& places_;
  std::size_t size_bytes_ = 0;
  std::vector<std::pair<Slot, Region>> regions_;
};

}  // namespace cistern::cli::bandwidth
