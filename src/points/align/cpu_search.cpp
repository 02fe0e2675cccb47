#include <algorithm>
#include <span>
#include <utility>

#include "points/align/search.hpp"
#include "points/cpu/team.hpp"

namespace cistern::detail::align {
namespace {

Point find_pivot(const Scan& scan) {
  PivotVote vote;
  for (std::uint32_t voter = 0; voter < PivotVote::kVoters; ++voter) vote.cast(scan, voter);
  Point pivot{};
  for (std::uint32_t voter = 0; voter < PivotVote::kVoters; ++voter) {
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      if (vote.is_median(voter, axis)) pivot[axis] = vote.points[voter][axis];
    }
  }
  return pivot;
}

using Floats [[gnu::vector_size(4 * kLanes)]] = float;
using Words [[gnu::vector_size(4 * kLanes)]] = std::uint32_t;

template <class Get>
[[gnu::always_inline]] inline Floats each_lane(const Get& get) {
  return Floats{get(0), get(1), get(2), get(3)};
}

/// Four points, one in each lane, on their way through the voxels near them.
struct Quad {
  void start(const Landing* points) {
    static constexpr Neighbourhood kNothingNear{};
    rounds = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      near[lane] = points[lane].near != nullptr ? points[lane].near : &kNothingNear;
      rounds = std::max(rounds, near[lane]->count);
    }
    counts = Words{near[0]->count, near[1]->count, near[2]->count, near[3]->count};
    weight = each_lane([&](int lane) { return points[lane].weight; });
    match.used = each_lane([&](int lane) { return points[lane].used; });
    match.matched = counts > 0 ? Floats{} + 1 : Floats{};
    for (std::size_t i = 0; i < 3; ++i) {
      match.arm[i] = each_lane([&](int lane) { return points[lane].arm[i]; });
      within[i] = each_lane([&](int lane) { return points[lane].within[i]; });
    }
  }

  /// A lane that has no voxel `k` goes on with the map's first, at no weight.
  void meet_voxel(const Level& level, std::uint32_t k) {
    const Words entries = {near[0]->entries[k], near[1]->entries[k], near[2]->entries[k],
                           near[3]->entries[k]};
    const auto voxel = [&](int lane) -> const Gaussian& {
      return level.gaussians[near[lane]->entries[k] / 8];
    };
    VectorOf<Floats> offset;
    SymmetricOf<Floats> inverse;
    for (std::uint32_t i = 0; i < 3; ++i) {
      // A true comparison is -1 here.
      const auto step = (entries % 8 == 2 * i + 1) - (entries % 8 == 2 * i + 2);
      offset[i] = within[i] - __builtin_convertvector(step, Floats) -
                  each_lane([&](int lane) { return voxel(lane).mean[i]; });
    }
    for (std::size_t i = 0; i < 6; ++i)
      inverse[i] = each_lane([&](int lane) { return voxel(lane).inverse[i]; });
    pair.set(offset, inverse, level.sharpness);
  }

  MatchOf<Floats> match;
  PairOf<Floats> pair;
  Floats score;  ///< Of `pair`.
  VectorOf<Floats> within;
  Floats weight;
  Words counts;
  std::array<const Neighbourhood*, kLanes> near;
  std::uint32_t rounds;
};

using Quads = std::array<Quad, kTilePoints / kLanes>;

/// Takes every point's first voxel, then every second one, and so on. One voxel is a long chain of
/// dependent operations; in three short loops, the processor overlaps those of several quads.
void score_tile(const Level& level, const Landing* points, Quads& quads) {
  std::array<Quad*, kTilePoints / kLanes> busy;
  std::size_t count = 0;
  for (std::size_t i = 0; i < quads.size(); ++i) {
    quads[i].start(points + i * kLanes);
    busy[count] = &quads[i];
    count += quads[i].rounds > 0 ? 1 : 0;
  }
  for (std::uint32_t k = 0; count > 0; ++k) {
    const std::span<Quad*> round = std::span(busy).first(std::exchange(count, 0));
    for (Quad* quad : round) quad->meet_voxel(level, k);
    for (Quad* quad : round) {
      quad->score =
          (quad->counts > k ? quad->weight : Floats{}) * falloff<Words>(quad->pair.exponent);
    }
    for (Quad* quad : round) {
      quad->match.add(quad->pair, quad->score, level.sharpness);
      busy[count] = quad;
      count += quad->rounds > k + 1 ? 1 : 0;
    }
  }
}

void add_tile(const Scan& scan, const Pass& pass, std::uint32_t tile, Sums& sums) {
  std::array<Landing, kTilePoints> points;
  for (std::uint32_t k = 0; k < kTilePoints; ++k)
    points[k] = land(scan, pass, tile * kTilePoints + k);
  std::array<Floats, Terms> lanes{};
  if (pass.purpose == Purpose::Judge) {
    for (std::uint32_t k = 0; k < kTilePoints; ++k) {
      const auto add = [&](std::size_t term, float value) { lanes[term][k % kLanes] += value; };
      put_terms(judge(pass.level, points[k]), add);
    }
  } else {
    const auto add = [&](std::size_t term, Floats values) { lanes[term] += values; };
    Quads quads;
    score_tile(pass.level, points.data(), quads);
    for (const Quad& quad : quads) put_terms(quad.match, add);
  }
  for (std::size_t term = 0; term < Terms; ++term) {
    sums[term] += (lanes[term][0] + lanes[term][1]) + (lanes[term][2] + lanes[term][3]);
  }
}

Sums sum_strand(const Scan& scan, const Pass& pass, std::uint32_t strand) {
  Sums sums{};
  for (std::uint32_t tile = strand; tile < pass.sample.tiles(); tile += kStrands)
    add_tile(scan, pass, tile, sums);
  return sums;
}

Sums sum_pass(const Scan& scan, const Pass& pass, cpu::Team team) {
  constexpr std::size_t kTilesPerWorker = 4;
  const std::uint32_t strands = pass.sample.strands();
  std::array<Sums, kStrands> parts;
  const cpu::Team workers = team.first(pass.sample.tiles() / kTilesPerWorker);
  workers.run([&](std::size_t worker) {
    for (std::size_t strand = worker; strand < strands; strand += workers.size()) {
      parts[strand] = sum_strand(scan, pass, static_cast<std::uint32_t>(strand));
    }
  });
  Sums sums{};
  for (std::uint32_t strand = 0; strand < strands; ++strand) {
    for (std::size_t term = 0; term < Terms; ++term) sums[term] += parts[strand][term];
  }
  return sums;
}

}  // namespace

Outcome search_on_cpu(const Job& job, int threads) {
  const cpu::Team team(cpu::thread_count(threads));
  Outcome outcome{};
  Search search{};
  search.start(job, find_pivot(job.scan));
  while (search.stage() != Search::Stage::Done) {
    const Sums sums = sum_pass(job.scan, search.pass(), team);
    (search.pass().purpose == Purpose::Judge ? outcome.judged : outcome.scored) = sums;
    std::array<Step, kBlends> steps;
    for (std::size_t which = 0; which < kBlends; ++which) steps[which] = step_for(sums, which);
    search.advance(job, sums, steps);
  }
  search.report(outcome);
  return outcome;
}

}  // namespace cistern::detail::align
