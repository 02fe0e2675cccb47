#pragma once

#include "bandwidth/health.hpp"

// The content of users' files. Each reader throws `FormatError` or `InvalidArgument`.
namespace cistern::cli::bandwidth {

/// `hosts` has each rank's host name.
std::map<std::string, std::vector<int>> parse_racks(const std::string& bytes,
                                                    const std::vector<std::string>& hosts);

Plan parse_copies(const std::string& bytes, int ranks);

std::map<std::string, Limit> parse_limits(const std::string& bytes);

/// A report, which must be of copies of `size_bytes`.
std::map<std::string, std::map<LinkKey, double>> parse_baseline(const std::string& bytes,
                                                                std::size_t size_bytes);

}  // namespace cistern::cli::bandwidth
