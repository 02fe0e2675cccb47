#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <span>
#include <string_view>

#include "channel/race.hpp"
#include "channel/tables.hpp"

int main(int argc, char** argv) try {
  using namespace cistern::bench;
  bool host = argc == 1;
  bool gpu = argc == 1;
  bool deaths = argc == 1;
  for (const std::string_view part : std::span(argv + 1, argc - 1)) {
    if (part != "host" && part != "gpu" && part != "deaths") {
      fmt::print(stderr, "usage: cistern_bench_channel [host] [gpu] [deaths]\n");
      return 2;
    }
    (part == "host" ? host : part == "gpu" ? gpu : deaths) = true;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  fmt::print(
      "Figures are one way, as half a round trip between two processes. The first is the median\n"
      "over batches of trips, with no clock inside them, and gives the ratios. In brackets are\n"
      "p50 and p99 of single trips, less the {:.0f} ns that reading the clock takes.\n",
      1000 * clock_cost_us());
  if (host) print_host_tables();
  if (gpu) print_gpu_table();
  if (deaths) print_death_table();
} catch (const std::exception& error) {
  fmt::print(stderr, "cistern_bench_channel: {}\n", error.what());
  return 1;
}
