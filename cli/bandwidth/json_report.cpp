#include "bandwidth/json_file.hpp"
#include "bandwidth/report.hpp"

namespace cistern::cli::bandwidth {
namespace {

/// What is not known is null, and never zero.
template <class T>
Json known(const T& value) {
  return value == T() ? Json() : Json(value);
}

Json json_of(const std::string& name, const Endpoint& endpoint) {
  return {{"name", name},
          {"rank", endpoint.rank},
          {"host", endpoint.host},
          {"rack", known(endpoint.rack)},
          {"device", label(endpoint)},
          {"model", endpoint.model},
          {"uuid", known(uuid_text(endpoint))},
          {"pci_address", known(endpoint.pci_address)},
          {"pcie_generation", known(endpoint.pcie_generation)},
          {"link_width", known(endpoint.link_width)},
          {"max_link_width", known(endpoint.max_link_width)},
          {"nvlinks", known(endpoint.nvlinks)},
          {"numa_nodes", endpoint.numa_nodes}};
}

Json json_of(const Outcome& outcome, const Result& result) {
  Json samples = Json::array();
  for (const double rate : result.rates) samples.push_back(outcome.in_unit(rate));
  return {{"source", result.source},
          {"destination", result.destination},
          {"gbps", result.rate() / 1e9},
          {"verified", result.fault.empty()},
          {"name", known(result.name)},
          {"median", outcome.in_unit(result.rate())},
          {"min", outcome.range(result).first},
          {"max", outcome.range(result).second},
          {"spread", result.spread()},
          {"unit", outcome.unit()},
          {"samples", samples},
          {"counting", outcome.counting(result)},
          {"peak_gbps", known(result.peak.value_or(0) / 1e9)},
          {"share_of_peak", known(result.share_of_peak().value_or(0))},
          {"runner", result.runner},
          {"direction", name(result.direction)},
          {"type", result.type},
          {"threads", known(result.threads)},
          {"route", name(result.route)},
          {"repeated", result.repeated},
          {"finding", known(result.fault.empty() ? result.shortfall : result.fault)}};
}

Json json_of(const Outcome& outcome) {
  Json results = Json::array();
  for (const Result& result : outcome.results) results.push_back(json_of(outcome, result));
  Json waived = Json::array();
  for (const auto& [source, destination, name, reason] : outcome.waivers) {
    waived.push_back({{"source", source},
                      {"destination", destination},
                      {"name", known(name)},
                      {"reason", reason}});
  }
  return {{"name", outcome.test->name},
          {"status", outcome.status()},
          {"reason", outcome.reason()},
          {"suites", outcome.test->suites},
          {"size_bytes", outcome.size_bytes},
          {"results", results},
          {"waived", waived}};
}

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string as_json(const Report& report) {
  std::map<std::string, Endpoint> named = report.places;
  for (const Endpoint& endpoint : report.machine.endpoints)
    named.emplace(label(endpoint), endpoint);
  Json endpoints = Json::array();
  for (const auto& [name, endpoint] : named) endpoints.push_back(json_of(name, endpoint));
  Json tests = Json::array();
  for (const Outcome& outcome : report.outcomes) tests.push_back(json_of(outcome));
  return dumped({{"schema_version", kReportVersion},
                 {"verdict", report.verdict()},
                 {"findings", report.findings()},
                 {"notes", report.notes},
                 {"error", known(report.error)},
                 {"size_bytes", report.size_bytes},
                 {"samples", report.samples},
                 {"ranks", report.machine.ranks().size()},
                 {"gpus", report.machine.distinct_gpus()},
                 {"seconds", report.seconds},
                 {"endpoints", endpoints},
                 {"tests", tests}});
}

std::string list_as_json(const std::vector<const Test*>& tests) {
  Json list = Json::array();
  for (const Test* test : tests) {
    list.push_back(
        {{"name", test->name}, {"suites", test->suites}, {"description", test->description}});
  }
  return dumped({{"schema_version", kReportVersion}, {"tests", list}});
}

}  // namespace cistern::cli::bandwidth
