#pragma once

// The names that the manual's fragments take for granted. Those of docs/NAME.md are compiled in
// `manual::NAME_md`, and never linked. A header that a page includes itself is not included here.

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "cistern/core/counters.hpp"
#include "cistern/memory/append_buffer.hpp"
#include "cistern/memory/copy.hpp"
#include "cistern/memory/pool.hpp"
#include "cistern/memory/transfer.hpp"
#include "cistern/points/voxel_grid_builder.hpp"

namespace manual {

extern cistern::Device device;
extern cistern::Stream stream;
extern cistern::Pool pool;

}  // namespace manual

#ifdef __CUDACC__
#include "cuda_context.cuh"
#else
#include "host_context.hpp"
#endif
