#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "bandwidth/report.hpp"
#include "console.hpp"
#include "figures.hpp"

namespace cistern::cli::bandwidth {
namespace {

// Beyond these, the text gives what matters, and the files have the rest.
constexpr std::size_t kMostRows = 16;
constexpr std::size_t kMostColumns = 12;
constexpr std::size_t kMostFindings = 40;

std::string line(const std::string& text) { return printable(text) + '\n'; }

/// Breaks `text` at spaces, after an indent.
std::string wrapped(const std::string& text, std::size_t indent) {
  std::string lines;
  std::string current;
  std::istringstream words(text);
  for (std::string word; words >> word; current += ' ' + word) {
    if (!current.empty() && current.size() + word.size() >= 100)
      lines += line(std::exchange(current, {}));
    if (current.empty()) current.assign(indent - 1, ' ');
  }
  return lines + line(current);
}

std::string row_of(const Outcome& outcome, const Result& result, std::size_t width) {
  std::string text =
      fmt::format("  {:<{}} {:>8} {}  spread {:4.1f}%", result.title(), width,
                  outcome.figure(result.rate()), outcome.unit(), 100 * result.spread());
  if (const auto share = result.share_of_peak())
    text += fmt::format("  {:.0f}% of peak", 100 * *share);
  if (result.threads > 1) text += "  " + counted(result.threads, "thread");
  if (result.route != Route::Local) text += fmt::format("  by {}", name(result.route));
  if (!result.healthy()) text += result.fault.empty() ? "  SLOW" : "  WRONG";
  return line(text);
}

std::string rows_of(const Outcome& outcome) {
  std::vector<Result> shown = outcome.results;
  std::string text;
  if (shown.size() > kMostRows) {
    std::ranges::sort(shown, {}, &Result::rate);
    text = fmt::format("  {} links: median {}, best {} {}. The slowest:\n", shown.size(),
                       outcome.figure(shown[shown.size() / 2].rate()),
                       outcome.figure(shown.back().rate()), outcome.unit());
    shown.resize(kMostRows / 2);
  }
  std::size_t width = 36;
  for (const Result& result : shown) width = std::max(width, result.title().size());
  for (const Result& result : shown) text += row_of(outcome, result, width);
  return text;
}

std::string matrix_of(const Outcome& outcome, const Axes& axes) {
  std::size_t width = 0;
  for (const std::string& row : axes.rows) width = std::max(width, row.size());
  const double spread = std::ranges::max(outcome.results, {}, &Result::spread).spread();
  std::string text =
      fmt::format("  {} from each row to each column, with a spread of up to {:.1f}%\n",
                  outcome.unit(), 100 * spread);
  const bool square = axes.rows == axes.columns;
  std::string heads = fmt::format("{:{}}", "", width + 5);
  for (std::size_t column = 0; column < axes.columns.size(); ++column) {
    if (!square) text += line(fmt::format("  column {} is {}", column, axes.columns[column]));
    heads += fmt::format("{:>7} ", column);
  }
  text += line(heads);
  for (std::size_t row = 0; row < axes.rows.size(); ++row) {
    std::string cells =
        fmt::format("  {:>2} {:<{}}", square ? std::to_string(row) : "", axes.rows[row], width);
    for (const std::string& column : axes.columns) {
      const auto found = std::ranges::find_if(outcome.results, [&](const Result& result) {
        return result.source == axes.rows[row] && result.destination == column;
      });
      const bool has = found != outcome.results.end();
      cells += fmt::format("{:>7}{}", has ? outcome.figure(found->rate()) : "-",
                           has && !found->healthy() ? '!' : ' ');
    }
    text += line(cells);
  }
  return text;
}

/// The first few reasons for waived links, each with the first link that it is of.
std::map<std::string, std::string> reasons_of(const Outcome& outcome) {
  std::map<std::string, std::string> reasons;
  for (const Waiver& waiver : outcome.waivers) {
    if (reasons.size() < 4)
      reasons.emplace(waiver.reason, waiver.source + " -> " + waiver.destination);
  }
  if (outcome.waivers.size() > reasons.size())
    reasons.begin()->second += fmt::format(" and {} more", outcome.waivers.size() - reasons.size());
  return reasons;
}

/// Where the devices are that the findings name.
std::string whereabouts(const Report& report, const std::string& findings) {
  std::string text;
  for (const auto& [name, endpoint] : report.places) {
    if (findings.find(name + ' ') == std::string::npos &&
        findings.find(name + ':') == std::string::npos)
      continue;
    text += line(fmt::format("  {:<16} {}  {}  {}", name, endpoint.host, endpoint.pci_address,
                             uuid_text(endpoint)));
  }
  return text;
}

std::string waived_tests(const Report& report) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const Outcome& outcome : report.outcomes) {
    if (outcome.status() != "waived") continue;
    auto group = std::ranges::find(groups, outcome.reason(), &decltype(groups)::value_type::first);
    if (group == groups.end()) group = groups.insert(group, {outcome.reason(), {}});
    group->second.push_back(outcome.test->name);
  }
  std::string text;
  for (auto& [reason, names] : groups) {
    const std::size_t count = names.size();
    if (count > 4) names = {names.front(), names.back() + fmt::format(" and {} more", count - 2)};
    text += line("Waived: " + reason) + wrapped(fmt::format("{}", fmt::join(names, ", ")), 2);
  }
  return text;
}

}  // namespace

std::string machine_as_text(const Report& report) {
  std::string text = line(report.heading());
  std::vector<Endpoint> shown = report.machine.endpoints;
  std::erase_if(shown,
                [](const Endpoint& e) { return e.kind == DeviceKind::Cpu && e.rank != e.node; });
  for (const Endpoint& endpoint : shown.size() <= kMostRows ? shown : std::vector<Endpoint>()) {
    std::string row =
        fmt::format("  {:<13} {}  {}", label(endpoint), endpoint.host, endpoint.model);
    for (const std::string& part :
         {endpoint.pci_address, links_text(endpoint), uuid_text(endpoint)}) {
      if (!part.empty()) row += "  " + part;
    }
    text += line(row);
  }
  return text + '\n';
}

std::string as_text(const Outcome& outcome) {
  if (outcome.results.empty()) return {};
  const std::optional<Axes> axes = axes_of(outcome);
  const bool as_matrix = axes && outcome.results.size() > kMostRows &&
                         axes->columns.size() <= kMostColumns && axes->rows.size() <= kMostRows;
  std::string text =
      line(outcome.test->name) + (as_matrix ? matrix_of(outcome, *axes) : rows_of(outcome));
  for (const auto& [reason, links] : reasons_of(outcome)) {
    text += wrapped(fmt::format("Waived, {}: {}", links, reason), 2);
  }
  return text;
}

std::string verdict_as_text(const Report& report) {
  std::string text = '\n' + waived_tests(report);
  for (const std::string& note : report.notes) text += line("Note: " + note);
  const std::vector<std::string> findings = report.findings();
  std::string shown;
  for (std::size_t index = 0; index < std::min(findings.size(), kMostFindings); ++index) {
    shown += line("UNHEALTHY: " + findings[index]);
  }
  text += shown;
  if (report.machine.hosts().size() > 1) text += whereabouts(report, shown);
  if (findings.size() > kMostFindings) {
    text +=
        fmt::format("--json and --html have {} more findings.\n", findings.size() - kMostFindings);
  }
  return text + fmt::format("{} Verdict: {}.\n", report.summary(), report.verdict());
}

std::string list_as_text(const std::vector<const Test*>& tests) {
  std::string text;
  std::string suite;
  for (const Test* test : tests) {
    if (std::exchange(suite, test->suites[0]) != test->suites[0]) text += line(suite);
    text += fmt::format("  {:<50}{}{}\n", test->name, test->description,
                        test->suites.size() > 1 ? " (also in " + test->suites[1] + ")" : "");
  }
  return text;
}

}  // namespace cistern::cli::bandwidth
