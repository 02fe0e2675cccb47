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
constexpr double kToleranceAmongCompeting = 0.8;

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
    if (text.empty()) text = against_peers(result);
    return text.empty() || result.pair.empty() ? text : text + ", as measured on " + result.pair;
  }

  /// Where most links are slow the median is too, and they cannot be told from a design that has
  /// a few fast ones.
  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    for (const auto& [likeness, rates] : peers_) {
      const double middle = rates[rates.size() / 2];
      if (outcome_.test->peers != Peers::Equal || likeness.empty() || rates.back() < 2 * middle)
        continue;
      notes.push_back(fmt::format("most links have {} or worse, but one like them has {}.",
                                  with_unit(middle), with_unit(rates.back())));
    }
    return notes;
  }

 private:
  std::string with_unit(double rate) const { return outcome_.figure(rate) + ' ' + outcome_.unit(); }

  std::string against(const Result& result, double reference, double tolerance,
                      const char* whose) const {
    // Other work slows a CPU now and then, but a bad link slows every sample.
    const double shown = result.on_cpu ? std::ranges::max(result.rates) : result.rate();
    if (shown >= reference * (1 - tolerance)) return {};
    const double percent = 100 * result.rate() / reference;
    return fmt::format("{}, which is {:.{}g}% of the speed of {} ({})", with_unit(result.rate()),
                       percent, percent < 99 ? 2 : 4, whose, with_unit(reference));
  }

  std::string against_peers(const Result& result) const {
    const std::vector<double>& rates = peers_.at(result.likeness);
    const Peers peers = outcome_.test->peers;
    if (peers == Peers::Unrelated || result.likeness.empty()) return {};
    const double usual = result.on_cpu ? kToleranceAmongCpus : kTolerance;
    double tolerance = criteria_.tolerance.value_or(usual);
    if (peers == Peers::Competing) tolerance = std::max(tolerance, kToleranceAmongCompeting);
    // The upper of two middles, so that a slow half is not the measure.
    return against(result, rates[rates.size() / 2], tolerance, "its peers");
  }

  std::string against_baseline(const Result& result) const {
    const auto test = criteria_.baseline.find(outcome_.test->name);
    if (test == criteria_.baseline.end()) return {};
    const auto before = test->second.find(key_of(result));
    return before == test->second.end()
               ? ""
               : against(result, before->second, criteria_.tolerance.value_or(kTolerance),
                         "its baseline");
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
    if (result.above_peak) return {};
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
  const std::string why =
      outcome.waivers.empty() ? outcome.unplanned : outcome.waivers.back().reason;
  // Hosts need not share a fabric for the links within them to have a limit.
  const bool refused =
      !outcome.waivers.empty() && outcome.waivers.back().destination != kOtherHosts;
  if (criteria.limits.contains(outcome.test->name) && (refused || outcome.results.empty())) {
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
  outcome.notes = judge.notes();
  const auto recovered = std::ranges::count(
      outcome.results, true, [](const Result& r) { return r.suspected && r.healthy(); });
  if (recovered > 0)
    outcome.notes.push_back(counted(recovered, "link") +
                            " seemed slow, but not when measured again.");
  if (outcome.error.empty()) name_lost_links(outcome, criteria);
}

std::vector<std::string> find_absences(const Report& report, const Criteria& criteria) {
  std::vector<std::string> absences = report.machine.cut_off_hosts();
  if (const std::size_t gpus = report.machine.distinct_gpus();
      gpus != criteria.gpus.value_or(gpus)) {
    absences.push_back(fmt::format("--expect-gpus is {}, but the run has {}", *criteria.gpus,
                                   counted(gpus, "CUDA GPU")));
  }
  for (const std::string& word :
       report.error.empty() ? criteria.required : std::vector<std::string>()) {
    if (const std::string why = absence_of(word, report); !why.empty())
      absences.push_back(fmt::format("{} is required, but {}", word, why));
  }
  return absences;
}

}  // namespace cistern::cli::bandwidth
