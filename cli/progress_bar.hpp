#pragma once

#include <chrono>

#include "cistern/points/voxel_map_builder.hpp"
#include "process.hpp"

namespace cistern::cli {

/// Shows on standard error how far reading has got. On a terminal it redraws one line, once the
/// work has proved long. Elsewhere it prints a line a second, and only if it is asked to.
class ProgressBar {
 public:
  explicit ProgressBar(bool asked) : asked_(asked) {}

  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Erases the line.
  ~ProgressBar();

  void show(const MapProgress& progress);

 private:
  bool asked_;
  bool terminal_ = messages_go_to_terminal();
  bool drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double printed_s_ = 0;
};

}  // namespace cistern::cli
