#pragma once

#include <memory>

#include "core/last_use.hpp"
#include "points/grid_storage.hpp"

namespace cistern::detail {

/// What a `VoxelGrid` shares with the recordings that fill it.
struct GridState {
  /// Where the latest build or replay put its result. Null before the first.
  std::shared_ptr<GridStorage> storage;
  LastUse last_use;
};

}  // namespace cistern::detail
