#pragma once

#include "bandwidth/report.hpp"

namespace cistern::cli::bandwidth {

struct Limit {
  double value = 0;  ///< The least GB/s, the most ns, or the least share of the peak.
  bool of_peak = false;
};

/// What a healthy machine must meet.
struct Criteria {
  /// The share by which a link may fall below its peers or its baseline.
  std::optional<double> tolerance;
  std::map<std::string, std::map<LinkKey, double>> baseline;  ///< Bytes a second, by test.
  std::map<std::string, Limit> limits;                        ///< By test.
  std::optional<std::size_t> gpus;
  std::vector<std::string> required;
};

/// Sets each result's shortfall, and the test's findings and notes.
void judge(Outcome& outcome, const Criteria& criteria);

/// What was expected of the whole run, and is not there.
std::vector<std::string> find_absences(const Report& report, const Criteria& criteria);

}  // namespace cistern::cli::bandwidth
