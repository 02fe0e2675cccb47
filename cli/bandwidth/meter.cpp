#include "bandwidth/meter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cistern::cli::bandwidth {
namespace {

std::vector<PlannedCopy> copies_in(const Round& round) {
  std::vector<PlannedCopy> copies;
  for (const Link& link : round.links)
    copies.insert(copies.end(), link.copies.begin(), link.copies.end());
  copies.insert(copies.end(), round.background.begin(), round.background.end());
  return copies;
}

/// All that may rightly make two links of one test differ.
std::string likeness_of(const Region& from, const Endpoint& to, std::optional<int> to_node,
                        Route route, std::size_t copies) {
  // Nodes lie at many distances from each other.
  if (from.place().numa_node && to_node && from.place().numa_node != to_node) return {};
  const Endpoint& one = from.endpoint();
  const bool by_pcie = route == Route::Handle && one.kind != DeviceKind::Cpu && one.nvlinks == 0;
  return fmt::format("{} {} {} {} {} {} {} {}", one.model, to.model, name(route), copies,
                     one.rack == to.rack, one.node == to.node, one.uuid == to.uuid,
                     by_pcie && one.numa_nodes == to.numa_nodes);
}

std::string type_name(const Measurement& measured, CopyType type) {
  if (measured.route == Route::Mpi) return "messages";
  if (measured.runner.kind == DeviceKind::Cpu) return "threads";
  return type == CopyType::Engine ? "engine" : "kernel";
}

Result result_of(const Link& link, const Copy& first, std::span<const Measurement> parts) {
  const Measurement& measured = parts[0];
  Result result = {.source = link.source,
                   .destination = link.destination,
                   .name = link.name,
                   .rates = std::vector<double>(measured.samples.size()),
                   .copies = parts.size(),
                   .runner = label(measured.runner),
                   .direction = first.direction,
                   .type = type_name(measured, first.type),
                   .route = std::ranges::max(parts, {}, &Measurement::route).route,
                   .threads = measured.threads};
  for (const Measurement& part : parts) {
    std::ranges::transform(result.rates, part.samples, result.rates.begin(), std::plus());
    if (result.fault.empty()) result.fault = part.fault;
  }
  const auto pageable = [](const Region& region) {
    return region.place().kind < MemoryKind::Pinned;
  };
  result.on_cpu = result.type == "threads" || result.route == Route::Mpi ||
                  pageable(first.source) || pageable(first.destination);
  // A copy that beats the peak has stayed in a cache, or a virtual machine has made the link up.
  if (parts.size() == 1 && measured.peak_bytes_per_second) {
    result.above_peak = result.rate() > *measured.peak_bytes_per_second;
    if (!result.above_peak) result.peak = measured.peak_bytes_per_second;
  }
  const Link plain = link_of(link.copies[0]);
  if (parts.size() == 1 && key_of(plain) != LinkKey(link.source, link.destination, ""))
    result.pair = plain.source + " -> " + plain.destination;
  const Endpoint& to = (parts.size() == 1 ? first.destination : first.source).endpoint();
  result.likeness = likeness_of(first.source, to, first.destination.place().numa_node, result.route,
                                parts.size());
  // A node that has only memory is served by any threads, from any distance.
  const bool far = first.source.place().numa_node && measured.threads > 0 &&
                   measured.runner.numa_nodes.size() > 1;
  if (far) result.likeness.clear();
  if (!result.likeness.empty()) result.likeness += fmt::format(" {}", measured.threads);
  return result;
}

}  // namespace

void Meter::prepare(const Plan& plan, std::size_t size_bytes) {
  if (std::exchange(size_bytes_, size_bytes) != size_bytes) regions_.clear();
  std::vector<std::pair<Slot, Region>> wanted;
  for (const Round& round : plan) {
    for (const PlannedCopy& copy : copies_in(round)) {
      const auto used = std::ranges::stable_partition(regions_, [&](const auto& entry) {
        return entry.first.place != copy.source && entry.first.place != copy.destination;
      });
      wanted.insert(wanted.end(), used.begin(), used.end());
      regions_.erase(used.begin(), used.end());
    }
  }
  regions_ = std::move(wanted);
}

Region Meter::region_in(const Slot& slot) {
  const auto found = std::ranges::find(regions_, slot, &std::pair<Slot, Region>::first);
  if (found != regions_.end()) return found->second;
  const Region region = benchmark_.allocate(slot.place, size_bytes_);
  places_.emplace(label(slot.place), region.endpoint());
  return regions_.emplace_back(slot, region).second;
}

std::vector<Copy> Meter::allocate_for(const std::vector<PlannedCopy>& planned) {
  std::vector<Slot> targets;
  targets.reserve(planned.size());
  for (const PlannedCopy& copy : planned) {
    targets.push_back(
        {copy.destination,
         static_cast<int>(std::ranges::count(targets, copy.destination, &Slot::place)) + 1});
  }
  // Each centre of a star would otherwise keep a destination for every other site.
  std::erase_if(regions_, [&](const auto& entry) {
    return entry.first.number > 1 && std::ranges::count(targets, entry.first) == 0;
  });
  std::vector<Copy> copies;
  for (const PlannedCopy& copy : planned) {
    const auto [direction, type, through_mpi] = copy.method;
    copies.push_back({region_in(targets[copies.size()]), region_in({copy.source}), direction, type,
                      through_mpi});
  }
  return copies;
}

std::vector<Result> Meter::measure(const Round& round) {
  const std::vector<PlannedCopy> planned = copies_in(round);
  const std::vector<Copy> copies = allocate_for(planned);
  const std::vector<Measurement> measured = benchmark_.run(copies, options_);
  std::vector<Result> results;
  std::size_t next = 0;
  for (const Link& link : round.links) {
    results.push_back(
        result_of(link, copies[next], std::span(measured).subspan(next, link.copies.size())));
    next += link.copies.size();
  }
  for (std::size_t index = 0; index < round.background.size(); ++index) {
    std::string& fault = results[index % results.size()].fault;
    if (const Measurement& load = measured[next + index]; fault.empty() && !load.verified())
      fault = "in the traffic against it, " + load.fault;
  }
  return results;
}

std::vector<Result> Meter::measure_latency(const Round& round) {
  const Link& link = round.links.at(0);
  const Region memory = region_in({link.copies.at(0).source});
  const Latency latency = benchmark_.latency(memory, link.copies[0].destination, options_);
  places_.emplace(link.destination, latency.runner);
  const bool on_cpu = latency.runner.kind == DeviceKind::Cpu;
  Result result = {.source = link.source,
                   .destination = link.destination,
                   .runner = label(latency.runner),
                   .direction = Direction::Read,
                   .type = on_cpu ? "threads" : "kernel",
                   .route = latency.route,
                   .threads = on_cpu ? 1 : 0,
                   .on_cpu = on_cpu,
                   .likeness = likeness_of(memory, latency.runner, std::nullopt, latency.route, 1),
                   .fault = latency.fault};
  for (const double seconds : latency.samples) result.rates.push_back(kLoadBytes / seconds);
  return {result};
}

}  // namespace cistern::cli::bandwidth
