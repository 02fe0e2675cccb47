#include <fmt/core.h>

#include <cstdio>
#include <string_view>

#include "partition/workload.hpp"

int main(int argc, char** argv) try {
  const std::string_view part = argc == 2 ? argv[1] : "";
  if (argc > 1 && part != "cpu" && part != "gpu") {
    fmt::print(stderr, "usage: cistern_bench_partition [cpu | gpu]\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  if (part != "gpu") cistern::bench::print_cpu_table();
  if (part == "gpu" || (argc == 1 && !cistern::Device::best().is_cpu()))
    cistern::bench::print_gpu_tables();
} catch (const std::exception& error) {
  fmt::print(stderr, "cistern_bench_partition: {}\n", error.what());
  return 1;
}
