#include <numeric>

#include "bandwidth/cuda/mapper.hpp"
#include "cluster/agreement.hpp"
#include "core/checked_math.hpp"

namespace cistern::detail::cuda {
namespace {

/// Collective. The owner's object, in every rank that `joins`.
Physical spread_multicast(const Mapper& mapper, const Cluster& cluster, int owner, bool joins,
                          Physical object, Range range) {
  if (range == Range::Gpu) return object;
  const bool owns = cluster.rank() == owner;
  FabricHandle fabric = {.whole_bytes = object.whole_bytes};
  NativeHandle descriptor;
  together(cluster, [&] {
    if (owns && range == Range::Fabric) fabric = mapper.export_fabric(object);
    if (owns && range == Range::Host) descriptor = mapper.export_descriptor(object);
  });
  cluster.broadcast(fabric, owner);
  if (range == Range::Host) {
    descriptor =
        share_exported(cluster, owner, [&] { return ExportedMemory{std::move(descriptor)}; })
            .value()
            .handle;
  }
  together(cluster, [&] {
    if (owns || !joins) return;
    object = range == Range::Fabric ? mapper.import(fabric)
                                    : mapper.import(descriptor, fabric.whole_bytes);
  });
  return object;
}

}  // namespace

std::vector<MulticastSeat> join_multicast(const Mapper& mapper, const Cluster& cluster, int owner,
                                          const std::vector<int>& gpus, std::size_t size_bytes) {
  const std::vector<int> counts = cluster.all_gather(static_cast<int>(gpus.size()));
  const int team = std::reduce(counts.begin(), counts.end());
  Range range = cluster.local_size() == cluster.size() ? Range::Host : Range::Fabric;
  if (cluster.size() == 1) range = Range::Gpu;

  together(cluster, [&] {
    for (const int gpu : gpus) mapper.require_multicast(gpu);
  });
  Physical object;
  std::size_t granularity = 0;
  together(cluster, [&] {
    if (cluster.rank() != owner) return;
    granularity = mapper.multicast_granularity(team, size_bytes, range);
    object = mapper.create_multicast(team, round_up(size_bytes, granularity), range);
  });
  cluster.broadcast(granularity, owner);
  object = spread_multicast(mapper, cluster, owner, !gpus.empty(), object, range);

  // Binding and mapping block until every GPU is in, so all ranks must know that none has failed.
  together(cluster, [&] {
    for (const int gpu : gpus) mapper.add_to_multicast(object, gpu);
  });
  std::vector<MulticastSeat> seats(gpus.size());
  together(cluster, [&] {
    for (std::size_t index = 0; index < gpus.size(); ++index) {
      // An object that can be shared takes only memory that can.
      const Physical own = mapper.create(location_of(gpus[index]), object.whole_bytes, range);
      if (own.range != range) throw Unavailable(own.shortfall);
      seats[index].own = mapper.map(own, {location_of(gpus[index])});
      seats[index].binding = mapper.bind(object, gpus[index], own);
    }
  });
  together(cluster, [&] {
    for (std::size_t index = 0; index < gpus.size(); ++index) {
      seats[index].address = mapper.map(object, {location_of(gpus[index])}, granularity);
    }
  });
  return seats;
}

}  // namespace cistern::detail::cuda
