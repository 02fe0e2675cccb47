#pragma once

#include <cstddef>
#include <optional>
#include <set>

#include "cistern/memory/allocation.hpp"

// What the kernel says of host memory, asked in other ways than the library asks.

namespace cistern::test {

Pages pages_by_kernel(const Allocation& memory);

/// The one node that the memory is bound to, if any.
std::optional<int> bound_node(const Allocation& memory);

/// The nodes that its pages, all of which have been touched, are on.
std::set<int> nodes_of_pages(const Allocation& memory);

std::size_t resident_pages(const Allocation& memory);
std::size_t free_hugetlb_bytes();

/// Leaves this process no huge pages but those, and gives what a refusal must then name.
const char* forbid_other_huge_pages();

}  // namespace cistern::test
