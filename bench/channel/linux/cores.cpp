#include "channel/cores.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "cistern/core/error.hpp"

namespace cistern::bench {
namespace {

int topology(int processor, const char* property) {
  int value = -1;
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/topology/{}", processor, property)) >>
      value;
  return value;
}

}  // namespace

std::array<int, 2> pick_cores() {
  cpu_set_t set;
  CPU_ZERO(&set);
  sched_getaffinity(0, sizeof(set), &set);
  std::vector<int> allowed;  // From the last, since the first gets most interrupts.
  for (int processor = CPU_SETSIZE - 1; processor >= 0; --processor) {
    if (CPU_ISSET(processor, &set)) allowed.push_back(processor);
  }
  if (allowed.size() < 2) throw Unavailable("polling needs two processors, and this has one");
  const int first = allowed[0];
  const auto second = std::ranges::find_if(allowed, [&](int other) {
    return topology(other, "physical_package_id") == topology(first, "physical_package_id") &&
           topology(other, "core_id") != topology(first, "core_id");
  });
  return {first, second != allowed.end() ? *second : allowed[1]};
}

void pin_to(int processor) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(processor, &set);
  if (sched_setaffinity(0, sizeof(set), &set) != 0) {
    throw Unavailable("cannot pin a thread to processor ", processor);
  }
}

}  // namespace cistern::bench
