// Stands in for the CUDA primitives in a build without CUDA, where no GPU `Device` can exist.

#include "points/primitives/primitives.hpp"

namespace cistern::detail {

const Primitives& cuda_primitives() {
  throw Unavailable("primitives: this build has no CUDA backend");
}

}  // namespace cistern::detail
