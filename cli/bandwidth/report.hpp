#pragma once

#include <map>

#include "bandwidth/catalogue.hpp"

namespace cistern::cli::bandwidth {

/// A latency is kept as a rate too, of loads of this size.
inline constexpr double kLoadBytes = 8;

/// The figure of one link.
struct Result {
  std::string source;
  std::string destination;
  std::string name;
  std::vector<double> rates;  ///< Bytes a second, by sample.
  std::optional<double> peak;
  bool above_peak = false;  ///< Then it has none.
  std::size_t copies = 1;

  // Of its first copy.
  std::string pair;  ///< Its places, if the link has other names.
  std::string runner;
  Direction direction = Direction::Write;
  std::string type;
  Route route = Route::Local;
  int threads = 0;

  bool on_cpu = false;    ///< The CPU drove it, whose cores other work shares.
  std::string likeness;   ///< Links with the same should be equally fast. Empty for none.
  std::string fault;      ///< Wrong bytes.
  std::string shortfall;  ///< How it is too slow.
  bool repeated = false;
  bool suspected = false;  ///< It was why its round was repeated.

  double rate() const;
  double spread() const;  ///< From the slowest sample to the fastest, as a share of the median.
  std::optional<double> share_of_peak() const;
  bool healthy() const { return fault.empty() && shortfall.empty(); }
  std::string title() const;
};

/// The destination of a waiver for all the links between NVLink domains.
inline constexpr const char* kOtherHosts = "other hosts";

/// A link that was tried, and that the machine does not have.
struct Waiver {
  std::string source;
  std::string destination;
  std::string name;
  std::string reason;
};

struct Outcome {
  const Test* test = nullptr;
  std::size_t size_bytes = 0;
  std::vector<Result> results;
  std::vector<Waiver> waivers;
  std::string unplanned;  ///< Why nothing was tried.
  std::string error;      ///< Why it could not run to its end.
  std::vector<std::string> findings;
  std::vector<std::string> notes;

  /// "passed", "failed" or "waived".
  std::string_view status() const;
  std::string reason() const;

  const char* unit() const { return test->latency ? "ns" : "GB/s"; }
  double in_unit(double rate) const { return test->latency ? kLoadBytes / rate * 1e9 : rate / 1e9; }

  /// A rate in that unit, to three or four digits.
  std::string figure(double rate) const;

  /// How a result's bytes were counted.
  std::string counting(const Result& result) const;

  /// The least and the greatest sample, in the unit.
  std::pair<double, double> range(const Result& result) const;
};

struct Report {
  Machine machine;
  std::size_t size_bytes = 0;
  int samples = 0;
  std::map<std::string, Endpoint> places;  ///< By the labels that results use.
  std::vector<Outcome> outcomes;
  std::vector<std::string> absences;  ///< What was expected, and is not there.
  std::vector<std::string> notes;
  std::string error;
  double seconds = 0;

  /// All that makes the machine unhealthy.
  std::vector<std::string> findings() const;

  /// "healthy", "unhealthy", "incomplete" after an error, or "unmeasured".
  std::string_view verdict() const;

  /// A sentence on the machine and the settings, and one on how the tests ended.
  std::string heading() const;
  std::string summary() const;
};

/// Sources and destinations in order, if the links fill a matrix.
struct Axes {
  std::vector<std::string> rows;
  std::vector<std::string> columns;
};
std::optional<Axes> axes_of(const Outcome& outcome);

std::string uuid_text(const Endpoint& endpoint);

/// Such as "PCIe 5 x16, 18 NVLinks".
std::string links_text(const Endpoint& endpoint);

// The text is printed in three parts, as the run goes on.
std::string machine_as_text(const Report& report);
std::string as_text(const Outcome& outcome);
std::string verdict_as_text(const Report& report);

std::string as_json(const Report& report);
std::string as_csv(const Report& report);
std::string as_html(const Report& report);

std::string list_as_text(const std::vector<const Test*>& tests);
std::string list_as_json(const std::vector<const Test*>& tests);

}  // namespace cistern::cli::bandwidth
