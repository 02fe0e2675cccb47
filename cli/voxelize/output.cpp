#include "voxelize/output.hpp"

#include <fmt/core.h>

#include <iostream>

#include "cistern/points/io/require_writable.hpp"
#include "cistern/points/io/write_csv.hpp"
#include "cistern/points/io/write_grid.hpp"
#include "console.hpp"
#include "paths.hpp"

namespace cistern::cli::voxelize {
namespace {

template <class Write>
void print_csv(const Write& write) try {
  write();
} catch (const IoError&) {
  flush_standard_output();  // Throws too, with the stream's name and the cause.
  throw;
}

}  // namespace

std::string numbered(std::string output, std::uint64_t frame) {
  for (std::size_t at = 0; (at = output.find(kFrameMark)) != std::string::npos;) {
    output.replace(at, kFrameMark.size(), fmt::format("{:06}", frame));
  }
  return output;
}

void require_outputs(const Request& request, const std::optional<std::string>& output) {
  if (request.json || output == kStandardStream) require_standard_output();
  if (output && output != kStandardStream) require_writable(path_of(*output));
}

void write_output(const HostGrid& grid, const VoxelGridOptions& options,
                  const std::string& output) {
  if (output != kStandardStream) return write_grid(grid.voxels(), options.leaf, path_of(output));
  print_csv([&] { write_csv(grid.voxels(), std::cout); });
}

void write_output(const ClusterMap& map, const std::string& output) {
  if (output != kStandardStream) return map.write(path_of(output));
  print_csv([&] { map.write_csv(std::cout); });
}

}  // namespace cistern::cli::voxelize
