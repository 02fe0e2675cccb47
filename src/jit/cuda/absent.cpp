#include "jit/compiler.hpp"
#include "jit/launch.hpp"

namespace cistern::detail {
namespace {

[[noreturn]] void throw_absent() {
  throw Unavailable("this build has no CUDA backend; install the toolkit and build again");
}

}  // namespace

Compiler& cuda_compiler(int /*compute_capability*/, bool /*or_older*/) { throw_absent(); }

Kernel load_on_cuda(Device /*gpu*/, const Binary& /*binary*/, const std::string& /*name*/) {
  throw_absent();
}

Kernel adopt_cuda_kernel(Device /*gpu*/, void* /*kernel*/, const ParameterCode* /*codes*/,
                         const std::string& /*name*/) {
  throw_absent();
}

std::size_t resident_blocks(const Kernel& /*kernel*/, std::uint32_t /*threads*/,
                            std::uint32_t /*shared_bytes*/) {
  throw_absent();
}

void queue_on_cuda(const Launch& /*launch*/, StreamRef /*stream*/) { throw_absent(); }

}  // namespace cistern::detail
