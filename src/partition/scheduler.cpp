#include "partition/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cistern/memory/transfer.hpp"
#include "jit/cpu/cpu_launch.hpp"

namespace cistern::detail {
namespace {

using okl::kStridingThreads;

/// Blocks that start as others end even the load out, but each has a start-up of its own.
constexpr double kBlocksPerResident = 4;
constexpr double kPiecesPerThread = 8;

/// The operations, as `cost_of` counts them, that take about as long as waking threads does.
constexpr double kWorthThreads = 100'000;

constexpr double kUnknownTrips = 1024;
constexpr double kMostBlocksInX = 0x7FFF'FFFF;
constexpr double kMostBlocksInYAndZ = 0xFFFF;

double trips_or(std::optional<std::int64_t> trips, double otherwise) {
  return trips ? static_cast<double>(*trips) : otherwise;
}

unsigned from_one_to(double most, double value) {
  return static_cast<unsigned>(std::max(std::min(value, most), 1.0));
}

}  // namespace

Scheduler::Scheduler(const okl::Stage& stage, const Kernel& kernel,
                     std::span<const std::size_t> elements)
    : stage_(stage), device_(kernel.device()) {
  if (!elements.empty()) most_elements_ = static_cast<std::int64_t>(std::ranges::max(elements));
  workers_ = device_.is_cpu() ? cpu_threads()
                              : resident_blocks(kernel, stage.has_lanes ? 1 : kStridingThreads,
                                                stage.scratch_bytes);
  if (stage.listed) make_lists(elements);
}

/// Of one outer iteration, in its longest nest.
double Scheduler::inner_trips(const okl::Known& known) const {
  const double unknown = trips_or(most_elements_, kUnknownTrips);
  double most = 1;
  for (const okl::Nest& nest : stage_.nests) {
    double trips = 1;
    for (const okl::Loop* loop : nest.loops)
      trips *= trips_or(trips_of(*loop, known), loop == nest.loops[0] ? unknown : 1);
    most = std::max(most, trips);
  }
  for (const okl::Stmt* product : stage_.products)
    most = std::max(most, trips_or(value_of((*product->value)[3], known), unknown));
  return most;
}

void Scheduler::make_lists(std::span<const std::size_t> elements) {
  const double largest = inner_trips({.most_elements = most_elements_, .loose = true});
  std::vector<double> trips;
  for (const std::size_t count : elements) {
    trips.push_back(*most_elements_ == 0 ? largest
                                         : largest * static_cast<double>(count) /
                                               static_cast<double>(*most_elements_));
  }
  const std::vector<unsigned> sizes = team_sizes(trips);
  const auto partitions = static_cast<unsigned>(elements.size());
  std::vector<unsigned> words;
  for (unsigned p = 0; p < partitions; ++p) {
    const unsigned seats = sizes[p] == 1 ? 0 : device_.is_cpu() && stage_.barriers ? 1 : sizes[p];
    for (unsigned rank = 0; rank < seats; ++rank) words.insert(words.end(), {p, rank, sizes[p]});
  }
  const std::size_t seat_words = words.size();
  for (unsigned p = 0; p < partitions; ++p) {
    if (sizes[p] == 1) words.push_back(p);
  }
  const auto solo_count = static_cast<unsigned>(words.size() - seat_words);
  words.resize(words.size() + partitions);
  lists_ = {device_, words.size()};
  device_.is_cpu() ? upload(words, lists_, inline_stream())
                   : upload(words, lists_, Stream(device_));

  static_assert(sizeof(okl::Seat) == 3 * sizeof(unsigned));
  listed_ = {.seats = reinterpret_cast<const okl::Seat*>(lists_.data()),
             .solo = lists_.data() + seat_words,
             .arrivals = lists_.data() + seat_words + solo_count,
             .listed = partitions,
             .seat_count = static_cast<unsigned>(seat_words / 3),
             .solo_count = solo_count,
             .team_blocks = stage_.barriers ? 2U : 1U,
             .threaded = std::reduce(trips.begin(), trips.end(), 1.0 * partitions) * stage_.cost >
                         kWorthThreads};
  listed_blocks_ = listed_.seat_count + solo_count;
  // Teams that wait have left room for at least one more block, which takes the others in turn.
  if (stage_.barriers && listed_.seat_count != 0)
    listed_blocks_ = std::min(listed_blocks_, static_cast<unsigned>(workers_));
}

/// In proportion to the work, so that all partitions end together.
std::vector<unsigned> Scheduler::team_sizes(const std::vector<double>& trips) const {
  const double total = std::max(std::reduce(trips.begin(), trips.end()), 1.0);
  const auto workers = static_cast<double>(workers_);
  const bool cpu = device_.is_cpu();
  const double members = cpu               ? workers * kPiecesPerThread
                         : stage_.barriers ? workers - 1
                                           : workers * kBlocksPerResident;
  std::vector<unsigned> sizes(trips.size());
  std::ranges::transform(trips, sizes.begin(), [&](double each) {
    const double useful = cpu ? each * stage_.cost / kWorthThreads : each / kStridingThreads;
    return from_one_to(std::ceil(useful), each / total * members);
  });
  return sizes;
}

std::array<unsigned, 3> Scheduler::lanes(const okl::Known& known) const {
  if (stage_.lanes) return *stage_.lanes;
  const okl::Place& place = stage_.root->place;
  const auto box = lanes_of(stage_, known);
  if (!box) {
    throw InvalidArgument("launch: the loop at ", *place.file, ":", place.line,
                          " has @exclusive, so the trips of its @inner loops ",
                          "must follow from constants and integer arguments");
  }
  const auto [x, y, z] = *box;
  if (std::ranges::max(*box) > okl::kMostLanes || x * y * z > okl::kMostLanes) {
    throw InvalidArgument("launch: the loop at ", *place.file, ":", place.line,
                          " has @exclusive, so its @inner loops make at most ", okl::kMostLanes,
                          " trips, not ", x, " x ", y, " x ", z);
  }
  return {static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z)};
}

void Scheduler::complete(Launch& launch,
                         std::span<const std::optional<std::int64_t>> scalars) const {
  okl::Plan plan = listed_;
  launch.grid = {};
  if (!stage_.listed) {
    okl::Known known = {scalars, most_elements_};
    if (stage_.has_lanes) std::ranges::copy(lanes(known), plan.lanes);
    known.loose = true;
    std::array<double, 3> outer = {1, 1, 1};
    for (const okl::Loop* loop : stage_.outers) {
      outer.at(loop->axis) =
          std::max(trips_or(trips_of(*loop, known), loop->axis == 0 ? kUnknownTrips : 16), 1.0);
    }
    if (device_.is_cpu()) {
      plan_for_cpu(plan, outer, inner_trips(known));
    } else {
      launch.grid = plan_for_cuda(plan, outer, inner_trips(known));
    }
  } else if (!device_.is_cpu()) {
    launch.grid = {{listed_blocks_}, {kStridingThreads}};
    launch.cooperative = stage_.barriers && plan.seat_count != 0;
  }
  launch.grid.shared_bytes = stage_.scratch_bytes;
  launch.set(launch.function->parameters.size() - 1, &plan);
}

void Scheduler::plan_for_cpu(okl::Plan& plan, const std::array<double, 3>& outer,
                             double inner) const {
  const double iterations = outer[0] * outer[1] * outer[2];
  double pieces = static_cast<double>(cpu_threads()) * kPiecesPerThread;
  plan.threaded = iterations * inner * stage_.cost > kWorthThreads;
  plan.team_blocks =
      stage_.wide && iterations < pieces && inner * stage_.cost > kWorthThreads && inner >= pieces
          ? 2
          : 1;
  for (int axis = 2; axis >= 0; --axis) {
    plan.pieces[axis] = from_one_to(outer.at(axis), std::ceil(pieces));
    pieces /= plan.pieces[axis];
  }
}

Grid Scheduler::plan_for_cuda(okl::Plan& plan, const std::array<double, 3>& outer,
                              double inner) const {
  const unsigned threads =
      stage_.has_lanes ? plan.lanes[0] * plan.lanes[1] * plan.lanes[2]
      : stage_.products.empty()
          ? from_one_to(kStridingThreads,
                        std::ceil(std::max<double>(inner, stage_.widest) / 32) * 32)
          : kStridingThreads;
  const double spare = static_cast<double>(workers_) * kBlocksPerResident / outer[0];
  plan.team_blocks = stage_.wide ? from_one_to(std::ceil(inner / threads), spare) : 1;
  return {{from_one_to(kMostBlocksInX, outer[0]) * plan.team_blocks,
           from_one_to(kMostBlocksInYAndZ, outer[1]), from_one_to(kMostBlocksInYAndZ, outer[2])},
          {threads}};
}

}  // namespace cistern::detail
