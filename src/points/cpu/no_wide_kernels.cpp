#include "points/cpu/kernels.hpp"

namespace cistern::detail::cpu {

// The portable kernels already use the vectors that every such processor has, such as NEON.
std::vector<Kernels> wide_kernels() { return {}; }

}  // namespace cistern::detail::cpu
