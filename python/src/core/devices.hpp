#pragma once

#include "bindings.hpp"
#include "cistern/memory/pool.hpp"

namespace cistern::python {

/// A `Device`, its name, or PyTorch's or CuPy's object for it.
Device to_device(nb::handle device);

/// A `Location`, or a device for its plain memory.
Location to_location(nb::handle location);

/// A holder of the pool that serves a location for as long as the process runs.
Pool default_pool(const Location& location);

/// A holder of a `Pool`, or a new one for a location.
Pool to_pool(nb::handle pool);

}  // namespace cistern::python
