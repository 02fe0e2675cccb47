#pragma once

#include "bandwidth/state.hpp"

namespace cistern::detail {

/// Collective. Those of every rank, for a benchmark that has its cluster and GPUs.
std::vector<bandwidth::Endpoint> gather_endpoints(const BenchmarkState& benchmark,
                                                  const bandwidth::BenchmarkOptions& options);

/// Collective. That of a device of rank `owner`, which the others need not name.
bandwidth::Endpoint broadcast_endpoint(const BenchmarkState& benchmark, Device device, int owner);

/// Throw `InvalidArgument` if there is no such rank, and `Unavailable` if it has no such GPU.
const bandwidth::Endpoint& cpu_of(const BenchmarkState& benchmark, int rank);
const bandwidth::Endpoint& gpu_of(const BenchmarkState& benchmark, int rank,
                                  std::optional<int> index);

/// In the endpoint's own rank.
Device device_of(const bandwidth::Endpoint& endpoint);

}  // namespace cistern::detail
