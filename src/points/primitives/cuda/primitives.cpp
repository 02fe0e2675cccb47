#include "points/primitives/cuda/primitives.hpp"

namespace cistern::detail {

const Primitives& cuda_primitives() {
  static const CudaPrimitives primitives;
  return primitives;
}

}  // namespace cistern::detail
