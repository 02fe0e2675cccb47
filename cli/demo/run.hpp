#pragma once

#include <string>

namespace cistern::cli::demo {

struct Request {
  double seconds = 5;   ///< From the first grid on. Zero is no limit.
  double rate_hz = 10;  ///< Zero is as fast as the pipeline goes.
  std::string device = "auto";
  bool json = false;

  // For the demo's own processes.
  std::string role;
  std::string prefix;  ///< Of the channels' names.
};

/// Starts the three processes, reports on them and stops them.
void run(const Request& request);

/// What each of them does.
void play(const Request& request);

}  // namespace cistern::cli::demo
