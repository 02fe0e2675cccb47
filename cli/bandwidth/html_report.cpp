#include <fmt/format.h>

#include <algorithm>

#include "bandwidth/heat_map.hpp"
#include "figures.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// Beyond this, a test's figures are in its map alone.
constexpr std::size_t kMostListed = 300;

constexpr const char* kPageStart = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Cistern bandwidth</title>
<style>
body{font:15px/1.45 system-ui,sans-serif;color:#1b1f27;background:#fff;max-width:1180px;margin:24px auto;padding:0 16px;overflow-wrap:anywhere}
h2{font-size:17px;margin:32px 0 0}h2+p{margin:2px 0 8px;color:#555}
h1 span,h2 span{font-size:.75em;padding:2px 9px;border-radius:4px;background:#e4e6ea;vertical-align:2px;white-space:nowrap}
h1 .healthy,h2 .passed{background:#d7efd9}h1 .unhealthy,h1 .incomplete,h2 .failed,.bad{background:#d0281e;color:#fff}
a{color:#1a56a8}.wide{overflow-x:auto}summary{cursor:pointer;color:#1a56a8}
table{border-collapse:collapse;font-variant-numeric:tabular-nums;overflow-wrap:normal}
.list th,.list td{text-align:left;padding:2px 14px 2px 0;border-bottom:1px solid #e4e6ea;font-size:13px;vertical-align:top}
.map{border-collapse:separate;border-spacing:1px}.map th{font:12px system-ui,sans-serif;text-align:right;padding:0 6px;white-space:nowrap}
.map tr:first-child th{vertical-align:bottom;text-align:center}.map td{text-align:center;min-width:44px;padding:5px;font-size:13px}
.turned th span{writing-mode:vertical-rl;transform:rotate(180deg)}
.fine td{min-width:13px;height:13px;padding:0}.fine th{font-size:10px;line-height:13px}.fine tr:first-child th{padding:0 0 4px}
.dark{color:#fff}.map .waived,.scale .waived{background:repeating-linear-gradient(45deg,#d5d7db 0 2px,#fff 2px 5px)}
.tiles{display:flex;flex-wrap:wrap;gap:3px}.tiles div{padding:5px 9px;font-size:12px;min-width:205px;border-radius:3px}.tiles b{font-size:16px}
.scale{font-size:12px;margin:6px 0}.scale i{display:inline-block;width:140px;height:11px}.scale .bad,.scale .waived{width:11px;margin-left:18px}
@media print{*{print-color-adjust:exact}}
</style>
)";

using Cells = std::vector<std::string>;

/// Its cells are HTML already.
std::string table_of(const Cells& heads, const std::vector<Cells>& rows) {
  std::string html =
      fmt::format(R"(<div class="wide"><table class="list"><tr><th>{})", fmt::join(heads, "<th>"));
  for (const Cells& row : rows) html += fmt::format("\n<tr><td>{}", fmt::join(row, "<td>"));
  return html + "</table></div>\n";
}

std::string bullets(const char* title, const std::vector<std::string>& items) {
  if (items.empty()) return {};
  std::string html = fmt::format("<h2>{}</h2><ul>", title);
  for (const std::string& item : items) html += "<li>" + escaped(item) + '\n';
  return html + "</ul>\n";
}

std::string overview(const Report& report) {
  std::vector<Cells> rows;
  for (const Outcome& outcome : report.outcomes) {
    if (outcome.results.empty()) continue;
    std::vector<double> rates;
    rates.reserve(outcome.results.size());
    for (const Result& result : outcome.results) rates.push_back(result.rate());
    rows.push_back({fmt::format(R"(<a href="#{0}">{0}</a>)", outcome.test->name),
                    std::string(outcome.status()), std::to_string(rates.size()),
                    outcome.figure(std::ranges::min(rates)), outcome.figure(median(rates)),
                    outcome.figure(std::ranges::max(rates)), outcome.unit()});
  }
  if (rows.empty()) return {};
  return "<h2>Tests</h2>" +
         table_of({"Test", "Status", "Links", "Worst", "Median", "Best", "Unit"}, rows);
}

std::string figures_of(const Outcome& outcome) {
  if (outcome.results.size() > kMostListed) return {};
  std::vector<Cells> rows;
  for (const Result& result : outcome.results) {
    const auto share = result.share_of_peak();
    rows.push_back({escaped(result.title()), outcome.figure(result.rate()) + ' ' + outcome.unit(),
                    fmt::format("{:.1f}%", 100 * result.spread()),
                    share ? fmt::format("{:.0f}%", 100 * *share) : "",
                    fmt::format("{} of {}, {}", result.type, result.runner, name(result.route)),
                    outcome.counting(result), result.fault.empty() ? "yes" : "NO"});
  }
  return "<details><summary>Figures</summary>" +
         table_of({"Link", "Median", "Spread", "Of peak", "Run by", "Counted", "Verified"}, rows) +
         "</details>\n";
}

std::string section_of(const Outcome& outcome) {
  const std::string reason = outcome.reason();
  return fmt::format(R"(<h2 id="{0}">{0} <span class="{1}">{1}</span></h2><p>{2}.{3}</p>)",
                     outcome.test->name, outcome.status(), escaped(outcome.test->description),
                     reason.empty() ? "" : "<br>" + escaped(reason)) +
         heat_map(outcome) + figures_of(outcome);
}

std::string not_measured(const Report& report) {
  std::vector<Cells> rows;
  for (const Outcome& outcome : report.outcomes) {
    if (outcome.results.empty())
      rows.push_back(
          {outcome.test->name, std::string(outcome.status()), escaped(outcome.reason())});
  }
  return rows.empty() ? "" : "<h2>Not measured</h2>" + table_of({"Test", "Status", "Reason"}, rows);
}

std::string endpoints_of(const Report& report) {
  std::vector<Endpoint> endpoints = report.machine.endpoints;
  for (const auto& [name, endpoint] : report.places) {
    if (endpoint.kind == DeviceKind::Vulkan && name == label(endpoint))
      endpoints.push_back(endpoint);
  }
  std::vector<Cells> rows;
  rows.reserve(endpoints.size());
  for (const Endpoint& endpoint : endpoints) {
    rows.push_back({label(endpoint), escaped(endpoint.host), escaped(endpoint.rack),
                    escaped(endpoint.model), uuid_text(endpoint), escaped(endpoint.pci_address),
                    links_text(endpoint)});
  }
  return "<h2>Endpoints</h2>" +
         table_of({"Device", "Host", "Rack", "Model", "UUID", "PCI address", "Links"}, rows);
}

}  // namespace

std::string as_html(const Report& report) {
  std::string html = kPageStart;
  html += fmt::format(R"(<h1>Cistern bandwidth <span class="{0}">{0}</span></h1><p>{1}<br>{2}</p>)",
                      report.verdict(), escaped(report.heading()), report.summary());
  if (!report.error.empty()) html += bullets("The run ended early", {report.error});
  html +=
      bullets("Findings", report.findings()) + bullets("Notes", report.notes) + overview(report);
  for (const Outcome& outcome : report.outcomes) {
    if (!outcome.results.empty()) html += section_of(outcome);
  }
  return html + not_measured(report) + endpoints_of(report) + "</html>\n";
}

}  // namespace cistern::cli::bandwidth
