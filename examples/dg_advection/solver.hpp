#pragma once

#include <cistern/cluster/cluster.hpp>

#include "problem.hpp"

namespace dg {

/// That of advection.okl.
extern const char* const kKernelText;

/// Collective. This rank's values at the end, from its elements in so many partitions.
std::vector<double> solve(const Problem& problem, std::size_t partitions, cistern::Device device,
                          const cistern::Cluster& world);

}  // namespace dg
