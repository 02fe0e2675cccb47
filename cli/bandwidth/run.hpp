#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cistern/bandwidth/copy.hpp"

namespace cistern::cli::bandwidth {

struct Request {
  bool list = false;
  std::vector<std::string> chosen;  ///< Tests and suites.
  std::vector<std::string> required;
  std::size_t size_bytes = std::size_t{512} << 20;
  cistern::bandwidth::RunOptions options;
  std::string device = "auto";
  std::optional<double> tolerance;
  std::optional<std::size_t> gpus;

  std::optional<std::string> copies, racks, baseline, limits;
  bool json = false;
  std::optional<std::string> csv, html;
};

/// Collective. Only rank 0 prints, and throws `Unhealthy` or what kept all ranks from running.
void run(const Request& request);

}  // namespace cistern::cli::bandwidth
