#include "bandwidth/trial.hpp"

#include <algorithm>
#include <set>

namespace cistern::cli::bandwidth {
namespace {

/// More slow rounds than this are no accident.
constexpr std::size_t kMostRepeats = 64;

std::vector<std::size_t> suspect_rounds(const Rounds& rounds, const std::set<LinkKey>& slow) {
  std::vector<std::size_t> suspects;
  for (std::size_t round = 0; round < rounds.size() && suspects.size() < kMostRepeats; ++round) {
    if (std::ranges::any_of(rounds[round],
                            [&](const Result& r) { return slow.contains(key_of(r)); }))
      suspects.push_back(round);
  }
  return suspects;
}

void keep_better(std::vector<Result>& kept, const std::vector<Result>& again,
                 const std::set<LinkKey>& slow) {
  for (std::size_t link = 0; link < kept.size(); ++link) {
    const std::string fault = kept[link].fault.empty() ? again[link].fault : kept[link].fault;
    if (again[link].rate() > kept[link].rate()) kept[link] = again[link];
    kept[link].fault = fault;
    kept[link].repeated = true;
    kept[link].suspected = slow.contains(key_of(kept[link]));
  }
}

}  // namespace

std::vector<Result> middle_results(const Rounds& rounds) {
  std::map<LinkKey, std::size_t> numbers;
  Rounds by_link;
  for (const std::vector<Result>& round : rounds) {
    for (const Result& result : round) {
      const auto [entry, is_new] = numbers.emplace(key_of(result), by_link.size());
      if (is_new) by_link.emplace_back();
      by_link[entry->second].push_back(result);
    }
  }
  std::vector<Result> middles;
  for (std::vector<Result>& results : by_link) {
    std::ranges::sort(results, {}, &Result::rate);
    Result& middle = middles.emplace_back(results[results.size() / 2]);
    for (const Result& result : results) {
      if (middle.fault.empty()) middle.fault = result.fault;
    }
  }
  return middles;
}

void run_trial(Meter& meter, const Plan& plan, const Criteria& criteria, Outcome& outcome,
               const std::function<void(std::size_t round)>& before_round) {
  const auto measure = [&](std::size_t round) {
    before_round(round);
    return outcome.test->latency ? meter.measure_latency(plan[round]) : meter.measure(plan[round]);
  };
  Rounds rounds(plan.size());
  try {
    if (!plan.empty()) meter.prepare(plan, outcome.size_bytes);
    for (std::size_t round = 0; round < plan.size(); ++round) {
      try {
        rounds[round] = measure(round);
      } catch (const Unavailable& refusal) {
        for (const Link& link : plan[round].links) {
          outcome.waivers.push_back(
              {link.source, link.destination, link.name, without_module(refusal.what())});
        }
      }
    }
    outcome.results = middle_results(rounds);
    judge(outcome, criteria);
    std::set<LinkKey> slow;
    for (const Result& result : outcome.results) {
      if (!result.shortfall.empty()) slow.insert(key_of(result));
    }
    for (const std::size_t round : suspect_rounds(rounds, slow)) {
      keep_better(rounds[round], measure(round), slow);
    }
  } catch (const IoError&) {
    throw;  // MPI or an output has failed, perhaps in this rank alone.
  } catch (const OutOfMemory& failure) {
    outcome.error = without_module(failure.what()) + "; or give a smaller --size";
  } catch (const Error& failure) {
    outcome.error = without_module(failure.what());
  }
  outcome.results = middle_results(rounds);
  judge(outcome, criteria);
}

}  // namespace cistern::cli::bandwidth
