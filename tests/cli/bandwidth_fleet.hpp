#pragma once

#include <algorithm>

#include "bandwidth/health.hpp"

// A made-up cluster and made-up figures, for what needs no machine.
namespace cistern::test::fleet {

using namespace cli::bandwidth;

/// One GPU a rank, four ranks a host, and racks "A", "B" and so on.
inline Machine machine_of(int ranks, int ranks_in_rack) {
  Machine machine;
  for (int rank = 0; rank < ranks; ++rank) {
    Endpoint endpoint = {rank, "node" + std::to_string(rank / 4), rank / 4 * 4,
                         std::string(1, static_cast<char>('A' + rank / ranks_in_rack))};
    machine.endpoints.push_back(endpoint);
    endpoint.kind = DeviceKind::Cuda;
    endpoint.index = rank % 4;
    endpoint.uuid.bytes[0] = static_cast<std::uint8_t>(rank + 1);
    machine.endpoints.push_back(endpoint);
  }
  return machine;
}

inline const cli::bandwidth::Test& test_named(std::string_view name) {
  const auto found = std::ranges::find(catalogue(), name, &cli::bandwidth::Test::name);
  return catalogue().at(found - catalogue().begin());
}

/// Each link of a test at `gbps(its first copy)`.
template <class Speed>
Outcome outcome_of(std::string_view name, const Machine& machine, Speed gbps) {
  Outcome outcome = {&test_named(name)};
  for (const Round& round : outcome.test->plan(machine)) {
    for (const Link& link : round.links) {
      const double rate = gbps(link.copies[0]) * 1e9;
      outcome.results.push_back({.source = link.source,
                                 .destination = link.destination,
                                 .rates = {rate * 0.99, rate, rate * 1.01},
                                 .likeness = "alike"});
    }
  }
  return outcome;
}

}  // namespace cistern::test::fleet
