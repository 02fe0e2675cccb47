#pragma once

#include <string>
#include <string_view>

#include "cistern/bandwidth/copy.hpp"

// The words for places and ways, in reports and in users' files.
namespace cistern::cli::bandwidth {

using namespace cistern::bandwidth;

/// Such as "rank0/cuda:1" or "rank2/host@numa1".
std::string label(const Place& place);

/// Such as "rank0/cpu" or "rank0/cuda:1".
std::string label(const Endpoint& endpoint);

/// Reads a label, whose rank is 0 if it names none. Throws `InvalidArgument`.
Place parse_place(std::string_view text);

/// Such as "512 MiB" or "1000001 B", with nothing rounded.
std::string exact_size(std::size_t bytes);

/// Reads "4096", "512MiB" or "1.5 GB". Throws `InvalidArgument`.
std::size_t parse_size(std::string_view text);

std::string_view name(Route route);
std::string_view name(Direction direction);

std::string lower_case(std::string_view text);

/// A message of the library, less the name that the command puts before it anyway.
std::string without_module(std::string message);

}  // namespace cistern::cli::bandwidth
