#include "bandwidth/health.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "figures.hpp"

namespace cistern::cli::bandwidth {
namespace {

// A link that has lost half its lanes or a generation is well past the first. Between ranks, where
// the system puts threads and pages changes a CPU's figure by nearly as much.
constexpr double kTolerance = 0.3;
constexpr double kToleranceAmongCpus = 0.5;

/// Judges the results of one test.
class Judge {
 public:
  Judge(const Outcome& outcome, const Criteria& criteria) : outcome_(outcome), criteria_(criteria) {
    for (const Result& result : outcome.results) peers_[result.likeness].push_back(result.rate());
    for (auto& [likeness, rates] : peers_) std::ranges::sort(rates);
  }

  std::string shortfall_of(const Result& result) const {
    std::string text = against_limit(result);
    if (text.empty()) text = against_baseline(result);
    return text.empty() ? against_peers(result) : text;
  }

 private:
  std::string with_unit(double rate) const { return outcome_.figure(rate) + ' ' + outcome_.unit(); }

  std::string against(const Result& result, double reference, double tolerance,
                      const char* whose) const {
    // Other work slows a CPU now and then, but a bad link slows every sample.
    const double shown = result.on_cpu ? std::ranges::max(result.rates) : result.rate();
    if (shown >= reference * (1 - criteria_.tolerance.value_or(tolerance))) return {};
    return fmt::format("{}, which is {:.0f}% of the speed of {} ({})", with_unit(result.rate()),
                       100 * result.rate() / reference, whose, with_unit(reference));
  }

  std::string against_peers(const Result& result) const {
    const std::vector<double>& rates = peers_.at(result.likeness);
    if (!outcome_.test->alike || result.likeness.empty()) return {};
    // The upper of two middles, so that a slow half is not the measure.
    return against(result, rates[rates.size() / 2],
                   result.on_cpu ? kToleranceAmongCpus : kTolerance, "its peers");
  }

  std::string against_baseline(const Result& result) const {
    const auto test = criteria_.baseline.find(outcome_.test->name);
    if (test == criteria_.baseline.end()) return {};
    const auto before = test->second.find(key_of(result));
    return before == test->second.end()
               ? ""
               : against(result, before->second, kTolerance, "its baseline");
  }

  std::string against_limit(const Result& result) const {
    const auto found = criteria_.limits.find(outcome_.test->name);
    if (found == criteria_.limits.end()) return {};
    const auto [limit, of_peak] = found->second;
    const std::string measured = with_unit(result.rate());
    if (!of_peak) {
      const double value = outcome_.in_unit(result.rate());
      if (outcome_.test->latency ? value <= limit : value >= limit) return {};
      return fmt::format("{}, and the limit is {:g}", measured, limit);
    }
    const std::optional<double> share = result.share_of_peak();
    if (!share)
      return fmt::format("{}, and its peak is not known; give the limit in GB/s", measured);
    if (*share >= limit) return {};
    return fmt::format("{}, which is {:.0f}% of its peak, and the limit is {:g}%", measured,
                       100 * *share, 100 * limit);
  }

  const Outcome& outcome_;
  const Criteria& criteria_;
  std::map<std::string, std::vector<double>> peers_;
};

/// One finding for an end of which most links are slow, and one for each other slow link.
void name_slow_links(Outcome& outcome) {
  std::set<const Result*> named;
  for (const bool by_source : {true, false}) {
    std::map<std::string, std::pair<std::size_t, std::vector<const Result*>>> ends;
    for (const Result& result : outcome.results) {
      auto& [links, slow] = ends[by_source ? result.source : result.destination];
      ++links;
      if (!result.shortfall.empty()) slow.push_back(&result);
    }
    for (const auto& [end, counts] : ends) {
      const auto& [links, slow] = counts;
      const bool told =
          std::ranges::all_of(slow, [&](const Result* link) { return named.contains(link); });
      if (slow.size() < 3 || 2 * slow.size() <= links || told) continue;
      outcome.findings.push_back(fmt::format("{} of the {} links {} {} are slow; {} has {}",
                                             slow.size(), links, by_source ? "from" : "to", end,
                                             slow[0]->title(), slow[0]->shortfall));
      named.insert(slow.begin(), slow.end());
    }
  }
  for (const Result& result : outcome.results) {
    if (!result.shortfall.empty() && !named.contains(&result))
      outcome.findings.push_back(result.title() + " has " + result.shortfall);
  }
}

void name_lost_links(Outcome& outcome, const Criteria& criteria) {
  const std::string why = outcome.waivers.empty() ? outcome.unplanned : outcome.waivers[0].reason;
  if (criteria.limits.contains(outcome.test->name) && !why.empty()) {
    outcome.findings.push_back("it has a limit, but was waived: " + why);
  }
  const auto before = criteria.baseline.find(outcome.test->name);
  if (before == criteria.baseline.end()) return;
  std::map<LinkKey, double> lost = before->second;
  for (const Result& result : outcome.results) lost.erase(key_of(result));
  if (lost.empty()) return;
  const auto& [source, destination, name] = lost.begin()->first;
  outcome.findings.push_back(fmt::format("this run lacks {} of the baseline, such as {} -> {}{}",
                                         counted(lost.size(), "link"), source, destination,
                                         why.empty() ? "" : ": " + why));
}

/// A test that has nothing to try, such as one between ranks in a lone process, is no loss to a
/// suite of which others ran.
std::string absence_of(const std::string& word, const Report& report) {
  std::string unplanned;
  bool measured = false;
  for (const Outcome& outcome : report.outcomes) {
    if (!outcome.test->answers_to(word)) continue;
    if (!outcome.waivers.empty())
      return outcome.test->name + " was waived: " + outcome.waivers[0].reason;
    measured = measured || !outcome.results.empty();
    if (unplanned.empty()) unplanned = "it " + outcome.unplanned;
  }
  return measured ? "" : unplanned;
}

}  // namespace

void judge(Outcome& outcome, const Criteria& criteria) {
  const Judge judge(outcome, criteria);
  outcome.findings.clear();
  for (Result& result : outcome.results) {
    result.shortfall = judge.shortfall_of(result);
    if (!result.fault.empty()) outcome.findings.push_back(result.title() + ": " + result.fault);
  }
  name_slow_links(outcome);
  if (outcome.error.empty()) name_lost_links(outcome, criteria);
}

std::vector<std::string> find_absences(const Report& report, const Criteria& criteria) {
  std::vector<std::string> absences;
  if (const std::size_t gpus = report.machine.distinct_gpus();
      gpus != criteria.gpus.value_or(gpus)) {
    absences.push_back(fmt::format("--expect-gpus is {}, but the run has {}", *criteria.gpus,
                                   counted(gpus, "CUDA GPU")));
  }
  for (const std::string& word :
       report.error.empty() ? criteria.required : std::vector<std::string>()) {
    if (const std::string why = absence_of(word, report); !why.empty())
      absences.push_back(word + " is required, but " + why);
  }
  return absences;
}

}  // namespace cistern::cli::bandwidth
