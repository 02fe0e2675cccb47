#pragma once

#include <functional>

#include "bandwidth/machine.hpp"
#include "cistern/bandwidth/benchmark.hpp"

namespace cistern::cli::bandwidth {

/// Why one GPU cannot write to another, or empty.
using Probe = std::function<std::string(const Place& from, const Place& to)>;

/// Collective. Tries a small copy.
Probe probe_with(Benchmark& benchmark);

/// Sorts the machine's hosts into `domains`, with one GPU of each.
void find_domains(Machine& machine, const Probe& probe);

}  // namespace cistern::cli::bandwidth
