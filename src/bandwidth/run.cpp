#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "bandwidth/endpoints.hpp"
#include "bandwidth/reach.hpp"
#include "cluster/agreement.hpp"
#include "memory/access.hpp"
#include "os/machine.hpp"

namespace cistern::detail {
namespace {

using bandwidth::Copy;
using bandwidth::CopyType;
using bandwidth::Measurement;
using bandwidth::RunOptions;

/// A smaller part is not worth a thread.
constexpr std::size_t kLeastPartBytes = 256 << 10;

std::uint64_t digest_of_run(const std::vector<Copy>& copies, const RunOptions& options) {
  std::uint64_t digest = digest_of(options.samples, options.passes, options.threads, options.latch,
                                   std::bit_cast<std::uint64_t>(options.sample_time.count()),
                                   std::bit_cast<std::uint64_t>(options.latch_timeout.count()));
  for (const Copy& copy : copies) {
    digest = digest_of(digest, RegionState::of(copy.destination).seed(0),
                       RegionState::of(copy.source).seed(0), copy.direction, copy.type,
                       copy.through_mpi);
  }
  return digest;
}

void check_copies(const BenchmarkState& benchmark, const std::vector<Copy>& copies) {
  if (copies.size() > bandwidth::Benchmark::kMaxCopies) {
    throw InvalidArgument("bandwidth: ", copies.size(), " copies are too many; run up to ",
                          bandwidth::Benchmark::kMaxCopies, " at once");
  }
  std::multiset<const RegionState*> uses;
  for (const Copy& copy : copies) {
    check_region(benchmark, copy.destination);
    check_region(benchmark, copy.source);
    uses.insert({&RegionState::of(copy.destination), &RegionState::of(copy.source)});
  }
  for (const Copy& copy : copies) {
    const auto refuse = [&](const auto&... why) {
      throw InvalidArgument("bandwidth: copy ", &copy - copies.data(), ' ', why...);
    };
    const RegionState& from = RegionState::of(copy.source);
    const RegionState& to = RegionState::of(copy.destination);
    if (from.size_bytes != to.size_bytes) {
      refuse("is from ", from.size_bytes, " bytes to ", to.size_bytes, "; use regions of one size");
    }
    if (uses.count(&to) > 1) {
      refuse("has a destination that is also a source or another copy's destination, so it could ",
             "not be verified; give it a region of its own");
    }
    if (from.multicast() ||
        (to.multicast() && (copy.direction != bandwidth::Direction::Write || copy.through_mpi))) {
      refuse("does not write to its multicast memory, which can be neither read nor sent");
    }
    if (copy.through_mpi && from.id.rank == to.id.rank) {
      refuse("goes through MPI within rank ", to.id.rank, "; use two ranks");
    }
  }
}

/// In one rank. Two regions may have adopted one allocation.
void refuse_aliases(const std::vector<Copy>& copies) {
  std::map<const Memory*, const RegionState*> owners;
  for (const Copy& copy : copies) {
    for (const RegionState* region :
         {&RegionState::of(copy.source), &RegionState::of(copy.destination)}) {
      if (region->held.empty() ||
          owners.emplace(region->held[0].memory(), region).first->second == region)
        continue;
      throw InvalidArgument(
          "bandwidth: two regions overlap, as they are one allocation; adopt it once");
    }
  }
}

/// One call of `Benchmark::run`. Every member function is collective.
class Run {
 public:
  Run(BenchmarkState& benchmark, const std::vector<Copy>& copies, const RunOptions& options)
      : benchmark_(benchmark),
        cluster_(benchmark.cluster),
        copies_(copies),
        options_(options),
        number_(++benchmark.runs),
        bound_nodes_(copies.size(), -1) {
    for (const Copy& copy : copies) {
      const Way way = way_of(benchmark, copy);
      results_.push_back({.samples = std::vector<double>(options.samples),
                          .peak_bytes_per_second = peak_of(copy, way),
                          .runner = way.runner,
                          .route = way.route});
    }
    std::vector<LaneCopy> parts;
    parts.reserve(copies.size());
    for (std::size_t index = 0; index < copies.size(); ++index) parts.push_back(part_in(index));
    together(cluster_, [&] {
      refuse_aliases(copies);
      make_lanes(parts);
    });
  }

  std::vector<Measurement> measure() {
    Pace pace = {.time = options_.sample_time / 4, .sustained = copies_.size() > 1};
    std::vector<double> rates(copies_.size());
    // This loads the kernels, which could not be done behind the latch. The sources get their
    // patterns only afterwards, so nothing that it moves can pass for a sample's work.
    run_sample(cluster_, lanes_, pace, rates);
    together(cluster_, [&] { fill_sources(); });

    pace.passes = options_.passes;
    pace.time = options_.sample_time;
    if (options_.latch) pace.latch_timeout = options_.latch_timeout;
    for (int sample = 0; sample < options_.samples; ++sample) {
      together(cluster_, [&] { spoil_destinations(); });
      run_sample(cluster_, lanes_, pace, rates);
      together(cluster_, [&] {
        if (options_.on_sample) options_.on_sample(sample);
        for (std::size_t index = 0; index < copies_.size(); ++index) {
          results_[index].samples[sample] = rates[index];
          verify(index, sample);
        }
      });
    }
    for (std::size_t index = 0; index < copies_.size(); ++index) share(index);
    return std::move(results_);
  }

 private:
  /// The views that this rank has of a copy.
  LaneCopy part_in(std::size_t index) {
    const Copy& copy = copies_[index];
    const Measurement& result = results_[index];
    const auto view = [&](const bandwidth::Region& region) {
      return bytes_of(result.route == bandwidth::Route::Mpi
                          ? region.allocation()
                          : reach(benchmark_, RegionState::of(region), result.runner));
    };
    return {index, view(copy.source), view(copy.destination), copy.type,
            RegionState::of(copy.destination).multicast()};
  }

  void make_lanes(const std::vector<LaneCopy>& parts) {
    std::map<int, std::vector<LaneCopy>> queued;
    for (const LaneCopy& part : parts) {
      const Copy& copy = copies_[part.index];
      const bandwidth::Endpoint& runner = results_[part.index].runner;
      if (part.from.empty() && part.to.empty()) continue;
      if (results_[part.index].route == bandwidth::Route::Mpi) {
        const int peer = (part.to.empty() ? copy.destination : copy.source).owner();
        const bool on_host =
            RegionState::of(copy.source).on_host() && RegionState::of(copy.destination).on_host();
        lanes_.push_back(make_mpi_lane(cluster_, part, peer, runner.rank != peer, !on_host));
        continue;
      }
      if (overlap(part.from, part.to)) {
        throw InvalidArgument("bandwidth: the regions of copy ", part.index,
                              " overlap; adopt separate allocations");
      }
      const Device device = device_of(runner);
      if (device.is_cpu()) {
        add_team(part);
      } else if (device.kind() == DeviceKind::Cuda && part.from.location().reachable_from(device) &&
                 part.to.location().reachable_from(device)) {
        queued[device.index()].push_back(part);
      } else {
        lanes_.push_back(make_blocking_lane(part, device));
      }
    }
    for (const auto& [index, list] : queued) {
      lanes_.push_back(cuda::make_gpu_lane(Device::cuda(index), list));
    }
  }

  void add_team(const LaneCopy& part) {
    const Copy& copy = copies_[part.index];
    const bool writes = copy.direction == bandwidth::Direction::Write;
    std::optional<int> node = (writes ? copy.source : copy.destination).place().numa_node;
    int processors = node ? processors_on(*node) : 0;
    if (processors == 0) {
      node.reset();
      processors = os::hardware_threads();
    }
    bound_nodes_[part.index] = node.value_or(-1);
    int& threads = results_[part.index].threads;
    threads = copy.type == CopyType::Engine ? 1 : options_.threads;
    if (threads == 0) {
      const auto teams = std::ranges::count_if(results_, [&](const Measurement& other) {
        return key_of(other.runner) == key_of(results_[part.index].runner);
      });
      const std::size_t worth =
          std::min<std::size_t>(processors / teams, part.to.size() / kLeastPartBytes);
      threads = std::max(1, static_cast<int>(worth));
    }
    lanes_.push_back(make_thread_lane(part, threads, node));
  }

  Pattern pattern_of(const Copy& copy) const {
    return {RegionState::of(copy.source).seed(number_)};
  }

  void fill_sources() {
    std::set<const RegionState*> filled;
    for (const Copy& copy : copies_) {
      const RegionState& source = RegionState::of(copy.source);
      if (!source.held.empty() && filled.insert(&source).second)
        benchmark_.contents.write(source.held.front(), pattern_of(copy));
    }
  }

  /// Makes every byte wrong.
  void spoil_destinations() {
    for (const Copy& copy : copies_) {
      for (const Allocation& memory : RegionState::of(copy.destination).held) {
        benchmark_.contents.write(memory, pattern_of(copy).inverse());
      }
    }
  }

  /// The owner looks, and so not through the mapping that the copy used.
  void verify(std::size_t index, int sample) {
    const Copy& copy = copies_[index];
    std::string& fault = results_[index].fault;
    for (const Allocation& memory : RegionState::of(copy.destination).held) {
      if (!fault.empty()) return;
      const Damage damage = benchmark_.contents.check(memory, pattern_of(copy));
      if (damage.bytes == 0) continue;
      fault = fmt::format(
          "{} of {} bytes arrived wrong on {} of rank {} in sample {}, the first at "
          "offset {}",
          damage.bytes, memory.size_bytes(), memory.location().device.name(), cluster_.rank(),
          sample + 1, damage.first_offset);
    }
  }

  void share(std::size_t index) {
    Measurement& result = results_[index];
    cluster_.broadcast(bound_nodes_[index], result.runner.rank);
    if (bound_nodes_[index] >= 0) result.runner.numa_nodes = {bound_nodes_[index]};
    cluster_.broadcast(std::span(result.samples), result.runner.rank);
    cluster_.broadcast(result.threads, result.runner.rank);
    result.bytes_per_second = median_of(result.samples);
    if (const auto fault = gravest_complaint(cluster_, result.verified() ? 0 : 1, result.fault))
      result.fault = fault->text;
  }

  BenchmarkState& benchmark_;
  const Cluster& cluster_;
  const std::vector<Copy>& copies_;
  const RunOptions& options_;
  const std::uint64_t number_;
  std::vector<int> bound_nodes_;  // Of the teams that this rank runs.
  std::vector<Measurement> results_;
  Lanes lanes_;
};

}  // namespace
}  // namespace cistern::detail

namespace cistern::bandwidth {

std::vector<Measurement> Benchmark::run(const std::vector<Copy>& copies,
                                        const RunOptions& options) {
  detail::require_same_call(state_->cluster, detail::digest_of_run(copies, options), "run");
  detail::check_options(options);
  detail::check_copies(*state_, copies);
  return detail::Run(*state_, copies, options).measure();
}

}  // namespace cistern::bandwidth
