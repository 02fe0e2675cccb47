#pragma once

#include <cstdint>

#include "cistern/core/host_device.hpp"
#include "cistern/memory/pool.hpp"
#include "cistern/points/voxel_grid.hpp"
#include "core/fault.hpp"

namespace cistern::detail {

/// What a build writes beside the voxels, in the same memory. It has no padding, which
/// compute-sanitizer would report as uninitialised when the header is copied.
struct GridHeader {
  std::uint32_t voxels = 0;  ///< `summary.voxels`, in the width that counts have on a device.
  std::uint32_t convention = 0;
  double leaf = 0;
  GridSummary summary;  ///< Bounds hold no negative zero, so their bytes are fixed too.
  Fault fault;          ///< Why the build failed, for every download of it.
};

/// The memory of a grid. A recording holds on to the one that it fills.
struct GridStorage {
  Pool pool;
  Buffer<Voxel> voxels;
  Buffer<GridHeader> header;
  Buffer<IndexSlot> index;  ///< Empty until the first lookup.
};

/// The faults that a build can meet. Their text is a host address, which kernels only pass on.
struct BuildFaults {
  const char* too_many_voxels =
      "build: the points occupy more than max_voxels = {limit} voxels; raise the leaf, or raise "
      "max_voxels if it is you and not the machine's memory that set it";
  const char* count_too_large =
      "build: the count in device memory is {value}, but the view holds {limit} points; pass a "
      "view of the whole buffer";
  const char* too_far =
      "build: too many points lie far outside their voxel, as float32 cannot index them; use the "
      "cistern convention, or move the points nearer to the origin";
};

/// Leaves an empty grid that refuses to download, and makes the stream's next wait throw.
CISTERN_HOST_DEVICE void fail(GridHeader& header, const Fault& fault, Fault* stream_fault) {
  header = {.fault = fault};
  raise(stream_fault, fault);
}

}  // namespace cistern::detail
