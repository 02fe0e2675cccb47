#pragma once

#include <cstddef>
#include <optional>
#include <vector>

// A machine without NUMA has the one node 0.

namespace cistern::os {

/// The nodes that have memory, ascending.
std::vector<int> numa_nodes();

int highest_numa_node();

/// The node of the processor that runs this thread now.
int current_numa_node();

/// Moves this thread to the processors of `node`, and returns how many it may use there. If that
/// is none, it stays.
int run_on_numa_node(int node);

std::optional<std::size_t> numa_node_bytes(int node);

/// Has pages that are not yet touched come from `node` alone, in every process that maps them.
/// Windows only prefers the node that they were mapped with.
/// False if this process can use no such node. Throws `std::system_error` if it may not bind.
bool bind_to_numa_node(void* pages, std::size_t size_bytes, int node);

}  // namespace cistern::os
