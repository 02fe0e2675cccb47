#pragma once

#include <memory>

#include "core/fault.hpp"

namespace cistern::detail::cuda {

/// An empty fault in pinned memory, which a kernel can write and the host can read with no copy.
std::shared_ptr<Fault> pinned_fault_slot();

}  // namespace cistern::detail::cuda
