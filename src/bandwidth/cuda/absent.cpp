// Stands in for CUDA in a build without it, where no rank has a GPU.

#include "bandwidth/gpu.hpp"

namespace cistern::detail::cuda {
namespace {

[[noreturn]] void throw_no_cuda() {
  throw Unavailable("bandwidth: this build has no CUDA backend");
}

}  // namespace

GpuMemory allocate_gpu_memory(Device, bool, std::size_t, Range) { throw_no_cuda(); }
Allocation map_for(Device, const ExportedMemory&) { throw_no_cuda(); }
Allocation map_for(Device, const FabricHandle&, std::size_t) { throw_no_cuda(); }

std::vector<MulticastMember> allocate_multicast(const Cluster&, int, const std::vector<Device>&,
                                                std::size_t) {
  throw_no_cuda();
}

bool describe_links(Device, bandwidth::Endpoint&) { throw_no_cuda(); }
std::unique_ptr<Lane> make_gpu_lane(Device, const std::vector<LaneCopy>&) { throw_no_cuda(); }
void write_pattern(View<std::byte>, const Pattern&, StreamRef) { throw_no_cuda(); }
Damage find_damage(View<const std::byte>, const Pattern&, View<Damage>, StreamRef) {
  throw_no_cuda();
}
void write_chain(View<std::byte>, const Chain&, StreamRef) { throw_no_cuda(); }
Walk walk_chain(View<const std::byte>, const Chain&, std::uint64_t, int, View<Walk>, StreamRef) {
  throw_no_cuda();
}

}  // namespace cistern::detail::cuda
