#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "cistern/channel/sender.hpp"
#include "mpi/runs.hpp"

namespace cistern::bench {
namespace {

constexpr int kRounds = 3;

double median_of(Rates& rates) {
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

std::string spread_of(Rates& rates) {
  const double median = median_of(rates);
  const std::size_t tenth = rates.size() / 10;
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", median, rates[tenth],
                     rates[rates.size() - 1 - tenth]);
}

void print_row(const Cluster& world, const char* memory, const Location& location, int mib) {
  const Traffic traffic = {.location = location,
                           .frame_bytes = std::size_t{1} * mib << 20,
                           .frames = std::max(128 / mib, 3),
                           .bursts = 9};
  // They take turns, so that a change in the machine's load falls on both alike.
  Rates channel;
  Rates short_queue;
  Rates bare;
  Rates rotating;
  for (int round = 0; round < kRounds; ++round) {
    const std::size_t slots = run_channel(world, traffic, SenderOptions().queue_frames, channel);
    run_channel(world, traffic, 1, short_queue);
    run_bare(world, traffic, 1, bare);
    // One buffer that is sent again and again may never leave the cache, as a queue's frames do.
    run_bare(world, traffic, slots, rotating);
  }
  if (world.rank() != 1) return;
  const auto percent = [](Rates& ours, Rates& theirs) {
    return 100 * median_of(ours) / median_of(theirs);
  };
  fmt::print("| {} | {} MiB | {} | {} | {:.0f}% | {} | {:.0f}% | {:.0f}% |\n", memory, mib,
             spread_of(channel), spread_of(rotating), percent(channel, rotating), spread_of(bare),
             percent(channel, bare), percent(short_queue, bare));
  std::fflush(stdout);
}

void print_table(const Cluster& world, const std::vector<int>& sizes_mib) {
  if (world.size() != 2 || world.local_size() != 1) {
    throw InvalidArgument("start it plainly, or as two ranks on different hosts");
  }
  if (world.rank() == 1) {
    fmt::print(
        "| Memory | Frame | Channel | MPI_Send of as many buffers | Share | MPI_Send of one buffer "
        "| Share | With a queue of 1 |\n");
    fmt::print("|---|---|---|---|---|---|---|---|\n");
  }
  const auto print_rows = [&](const char* memory, const Location& location) {
    for (const int mib : sizes_mib) print_row(world, memory, location, mib);
  };
  print_rows("Host", Location::host());
  print_rows("Host, huge pages (HighThroughput)", Location::host().with_huge_pages());
  const std::vector<Device> devices = world.all_gather(world.device());
  if (std::ranges::none_of(devices, &Device::is_cpu)) print_rows("CUDA", world.device());
}

/// Two ranks on this machine, which play different hosts.
bool launch(const char* title, const char* transport, const std::vector<int>& sizes_mib) {
  fmt::print("\n{}, in GB/s: median (p10 to p90)\n\n", title);
  std::fflush(stdout);
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  const std::string command = fmt::format(
      "mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca oob_tcp_if_include lo {0} "
      "-n 1 env CISTERN_HOST_ID=a '{1}' {2} : -n 1 env CISTERN_HOST_ID=b '{1}' {2}",
      transport, program, fmt::join(sizes_mib, " "));
  return std::system(command.c_str()) == 0;
}

std::vector<int> parse_sizes(int argc, char** argv) {
  if (argc == 1) return {4, 16, 64};
  std::vector<int> sizes_mib;
  for (int i = 1; i < argc; ++i) {
    const int mib = sizes_mib.emplace_back(std::atoi(argv[i]));
    if (mib < 1 || mib > 1024) {
      throw InvalidArgument("'", argv[i], "' is no frame size; give 1 to 1024, in MiB, or nothing");
    }
  }
  return sizes_mib;
}

}  // namespace
}  // namespace cistern::bench

int main(int argc, char** argv) {
  using namespace cistern::bench;
  try {
    const std::vector<int> sizes_mib = parse_sizes(argc, argv);
    const cistern::Cluster world = cistern::Cluster::world();
    if (world.size() > 1) {
      print_table(world, sizes_mib);
      return EXIT_SUCCESS;
    }
    const bool ran =
        launch("Over shared memory", "--mca btl self,vader", sizes_mib) &&
        launch("Over TCP on loopback", "--mca btl self,tcp --mca btl_tcp_if_include lo", sizes_mib);
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    fmt::print(stderr, "cistern_bench_mpi: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
