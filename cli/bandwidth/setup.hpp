#pragma once

#include "bandwidth/health.hpp"
#include "bandwidth/run.hpp"
#include "cistern/bandwidth/benchmark.hpp"

// From a request to what a run needs. The calls that take a cluster are collective, and fail in all
// ranks alike.
namespace cistern::cli::bandwidth {

/// Whether the request names the test, and does not only take it with all others.
bool asks_for(const Request& request, const Test& test);

std::vector<const Test*> select_tests(const Request& request);

/// Throws unless rank 0 can write the reports.
void require_outputs(const Cluster& cluster, const Request& request);

Criteria read_criteria(const Cluster& cluster, const Request& request);
Plan read_copies(const Cluster& cluster, const Request& request);
BenchmarkOptions read_options(const Cluster& cluster, const Request& request);

/// Each real Vulkan GPU, in the rank that has it under CUDA, or else in its host's first.
std::vector<Place> find_vulkan_gpus(const Cluster& cluster, const std::vector<Endpoint>& endpoints);

/// Of each host whose ranks leave some of its CUDA GPUs out.
std::vector<std::string> note_idle_gpus(const Cluster& cluster, const Machine& machine);

}  // namespace cistern::cli::bandwidth
