#pragma once

#include <cstdint>
#include <optional>

#include "os/windows/system.hpp"

namespace cistern::os {

/// Whether this process has the privilege "Lock pages in memory", which the first call enables.
bool may_have_large_pages();

/// For an allocation. It names no node that the machine lacks, which `bind_to_numa_node` reports.
DWORD preferred_node(std::optional<int> node);

/// The random number of a file from `make_shared_file`, or 0 for any other handle.
std::uint64_t shared_file_number(HANDLE handle);

}  // namespace cistern::os
