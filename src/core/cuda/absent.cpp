#include "core/absent_backend.hpp"

namespace cistern::detail {

Backend& cuda_backend() {
  static auto* const backend = new AbsentBackend(
      "this build has no CUDA backend; build on Linux with the CUDA toolkit (12.6 or newer), "
      "or use the CPU");
  return *backend;
}

}  // namespace cistern::detail
