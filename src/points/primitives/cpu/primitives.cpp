#include "points/primitives/cpu/primitives.hpp"

namespace cistern::detail {

const Primitives& cpu_primitives() {
  static const CpuPrimitives primitives;
  return primitives;
}

}  // namespace cistern::detail
