#include "bandwidth/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "figures.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// "rank2" before "rank10".
bool in_natural_order(const std::string& a, const std::string& b) {
  const auto padded = [](const std::string& text) {
    std::string key;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t digits =
          std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
      key += digits == 0 ? text.substr(at, 1) : fmt::format("{:0>12}", text.substr(at, digits));
      at += std::max<std::size_t>(digits, 1);
    }
    return key;
  };
  return padded(a) < padded(b);
}

std::vector<std::string> in_order(const std::set<std::string>& labels) {
  std::vector<std::string> list(labels.begin(), labels.end());
  std::ranges::sort(list, in_natural_order);
  return list;
}

}  // namespace

double Result::rate() const { return median(rates); }

double Result::spread() const {
  return (std::ranges::max(rates) - std::ranges::min(rates)) / rate();
}

std::optional<double> Result::share_of_peak() const {
  return peak ? std::optional(rate() / *peak) : std::nullopt;
}

std::string Result::title() const {
  return fmt::format("{}{} -> {}", name.empty() ? "" : name + ": ", source, destination);
}

std::string_view Outcome::status() const {
  if (!error.empty() || !findings.empty()) return "failed";
  return results.empty() ? "waived" : "passed";
}

std::string Outcome::reason() const {
  if (!error.empty()) return error;
  if (findings.size() > 1) return fmt::format("{}; and {} more", findings[0], findings.size() - 1);
  if (!findings.empty()) return findings[0];
  if (waivers.empty()) return unplanned;
  if (results.empty()) return waivers[0].reason;
  return "some links were waived, the first since " + waivers[0].reason;
}

std::string Outcome::figure(double rate) const {
  const double value = in_unit(rate);
  if (value >= 1000) return fmt::format("{:.0f}", value);
  if (value >= 1) return fmt::format("{:.{}f}", value, value >= 10 ? 1 : 2);
  return fmt::format("{:.3g}", value);
}

std::string Outcome::counting(const Result& result) const {
  if (test->latency) return "one load of 8 bytes at a time";
  if (result.copies > 1)
    return fmt::format("each copied byte once, summed over {} copies", result.copies);
  return "each copied byte once, in this direction alone";
}

std::pair<double, double> Outcome::range(const Result& result) const {
  return std::minmax(
      {in_unit(std::ranges::min(result.rates)), in_unit(std::ranges::max(result.rates))});
}

std::vector<std::string> Report::findings() const {
  std::vector<std::string> all = absences;
  for (const Outcome& outcome : outcomes) {
    for (const std::string& finding : outcome.findings)
      all.push_back(outcome.test->name + ": " + finding);
  }
  return all;
}

std::string_view Report::verdict() const {
  if (!error.empty()) return "incomplete";
  if (!findings().empty()) return "unhealthy";
  const auto measured = [](const Outcome& outcome) { return !outcome.results.empty(); };
  return std::ranges::any_of(outcomes, measured) ? "healthy" : "unmeasured";
}

std::string Report::heading() const {
  return fmt::format("{} on {}, with {}. Copies of {}, {} each; a copied byte counts once.",
                     counted(machine.ranks().size(), "rank"),
                     counted(machine.hosts().size(), "host"),
                     counted(machine.distinct_gpus(), "CUDA GPU"), exact_size(size_bytes),
                     counted(samples, "sample"));
}

std::string Report::summary() const {
  const auto count = [&](std::string_view status) {
    return std::ranges::count(outcomes, status, &Outcome::status);
  };
  const auto in_part = std::ranges::count_if(outcomes, [](const Outcome& outcome) {
    return outcome.status() == "passed" && !outcome.waivers.empty();
  });
  return fmt::format("{} passed{}, {} failed and {} waived, in {:.1f} s.",
                     counted(count("passed"), "test"),
                     in_part > 0 ? fmt::format(" ({} with waived links)", in_part) : "",
                     count("failed"), count("waived"), seconds);
}

std::optional<Axes> axes_of(const Outcome& outcome) {
  std::set<std::string> rows;
  std::set<std::string> columns;
  const auto add = [&](const auto& link) {
    rows.insert(link.source);
    columns.insert(link.destination);
    return link.name.empty();
  };
  if (!std::ranges::all_of(outcome.results, add)) return std::nullopt;
  std::size_t links = outcome.results.size();
  for (const Waiver& waiver : outcome.waivers) {
    if (waiver.destination != kOtherHosts && add(waiver)) ++links;
  }
  if (rows.size() < 2 || columns.size() < 2 ||
      (links <= std::max(rows.size(), columns.size()) && links > 2))
    return std::nullopt;
  return Axes{in_order(rows), in_order(columns)};
}

std::string uuid_text(const Endpoint& endpoint) {
  std::ostringstream text;
  if (endpoint.uuid != Uuid()) text << endpoint.uuid;
  return text.str();
}

std::string links_text(const Endpoint& endpoint) {
  std::string text;
  if (endpoint.link_width > 0)
    text = fmt::format("PCIe {} x{}", endpoint.pcie_generation, endpoint.link_width);
  if (endpoint.nvlinks > 0)
    text += (text.empty() ? "" : ", ") + counted(endpoint.nvlinks, "NVLink");
  return text;
}

}  // namespace cistern::cli::bandwidth
