#include <fmt/format.h>

#include <algorithm>

#include "bandwidth/report.hpp"

namespace cistern::cli::bandwidth {
namespace {

constexpr const char* kCsvHeader =
    "test,status,name,source,destination,reason,median,min,max,spread,unit,gbps,peak_gbps,"
    "share_of_peak,verified,counting,size_bytes,runner,direction,type,route,"
    "source_host,source_uuid,source_pci_address,source_link_width,"
    "destination_host,destination_uuid,destination_pci_address,destination_link_width";

/// Quoted if need be. A spreadsheet would run what starts like a formula, so that gets a mark.
std::string field(std::string_view text) {
  std::string quoted = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return text.find_first_of(",;\"\t\r\n") == text.npos ? quoted : '"' + quoted + '"';
}

std::string figure_field(std::optional<double> value) {
  return value ? fmt::format("{:.6g}", *value) : "";
}

std::string endpoint_fields(const Report& report, const std::string& place) {
  const auto found = report.places.find(place);
  if (found == report.places.end()) return ",,,";
  const Endpoint& endpoint = found->second;
  return fmt::format("{},{},{},{}", field(endpoint.host), uuid_text(endpoint), endpoint.pci_address,
                     endpoint.link_width > 0 ? std::to_string(endpoint.link_width) : "");
}

std::string result_fields(const Outcome& outcome, const Result& result) {
  const auto [least, most] = outcome.range(result);
  return fmt::format("{:.6g},{:.6g},{:.6g},{:.6g},{},{:.6g},{},{},{},{},{},{},{},{},{}",
                     outcome.in_unit(result.rate()), least, most, result.spread(), outcome.unit(),
                     result.rate() / 1e9, result.peak ? figure_field(*result.peak / 1e9) : "",
                     figure_field(result.share_of_peak()), result.fault.empty(),
                     field(outcome.counting(result)), outcome.size_bytes, result.runner,
                     name(result.direction), result.type, name(result.route));
}

}  // namespace

std::string as_csv(const Report& report) {
  std::string text = std::string(kCsvHeader) + '\n';
  const std::string no_figures(14, ',');
  for (const Outcome& outcome : report.outcomes) {
    const auto add_row = [&](std::string_view status, const auto& link, const std::string& reason,
                             const std::string& figures) {
      text += fmt::format("{},{},{},{},{},{},{},{},{}\n", outcome.test->name, status,
                          field(link.name), field(link.source), field(link.destination),
                          field(reason), figures, endpoint_fields(report, link.source),
                          endpoint_fields(report, link.destination));
    };
    for (const Result& result : outcome.results) {
      add_row(result.healthy() ? "passed" : "failed", result,
              result.fault.empty() ? result.shortfall : result.fault,
              result_fields(outcome, result));
    }
    for (const Waiver& waiver : outcome.waivers)
      add_row("waived", waiver, waiver.reason, no_figures);
    // What no link's row tells.
    const bool links_healthy = std::ranges::all_of(outcome.results, &Result::healthy);
    if (!outcome.unplanned.empty() || !outcome.error.empty() ||
        (links_healthy && !outcome.findings.empty()))
      add_row(outcome.status(), Waiver(), outcome.reason(), no_figures);
  }
  for (const std::string& absence : report.absences) {
    text += fmt::format(",failed,,,,{},{},,,,,,,,\n", field(absence), no_figures);
  }
  return text;
}

}  // namespace cistern::cli::bandwidth
