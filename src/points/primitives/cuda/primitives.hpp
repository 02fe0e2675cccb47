#pragma once

#include "points/primitives/primitives.hpp"

namespace cistern::detail {

class CudaPrimitives final : public Primitives {
 public:
  std::size_t sort_scratch_bytes(Device device, std::size_t count) const override;
  void sort_pairs(const SortPairsArgs& args, StreamRef stream) const override;
};

}  // namespace cistern::detail
