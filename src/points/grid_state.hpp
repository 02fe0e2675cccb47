#pragma once

#include <memory>

#include "core/last_use.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail {

/// Where a build puts its result, and by what rules.
struct GridContent {
  std::shared_ptr<GridStorage> storage;
  VoxelGridOptions options;
};

/// What a `VoxelGrid` shares with the recordings that fill it.
struct GridState {
  /// Orders `stream` after the grid's build, for a blocking call that reads the result.
  static const GridStorage& read_on(const VoxelGrid& grid, StreamRef stream, const char* operation);

  void fill(const GridContent& result) {
    content = recorded = result;
    indexed = false;
    if (reserved == result.storage) reserved = nullptr;
  }

  GridContent content;   ///< Of the latest build or replay. No storage before the first.
  GridContent recorded;  ///< Or of a build that was recorded since, for lookups recorded after it.
  bool indexed = false;  ///< Whether the storage's index is that of its voxels.
  std::shared_ptr<GridStorage> reserved;  ///< For a build to come, if the storage will not do.
  LastUse last_use;
};

}  // namespace cistern::detail
