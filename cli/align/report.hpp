#pragma once

#include <string>

#include "cistern/points/aligner.hpp"

namespace cistern::cli::align {

/// One scan's result.
struct Fix {
  std::string scan;
  std::string time_s;  ///< A decimal number. As text it keeps its nanoseconds.
  Alignment alignment;
  Device device = Device::cpu();
  double leaf = 0;
  double align_ms = 0;
};

/// Each ends with a line break.
std::string as_json(const Fix& fix);

/// A row of a TUM trajectory, or a comment if the scan has not converged.
std::string as_tum(const Fix& fix);

/// The pose as four rows of a matrix.
std::string as_matrix(const Pose& pose);

/// Says on standard error how it went: for a lone scan in several lines, or else in one.
void describe(const Fix& fix, bool alone);

}  // namespace cistern::cli::align
