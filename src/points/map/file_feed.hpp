#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "cistern/points/io/point_reader.hpp"
#include "points/map/point_feed.hpp"

namespace cistern::detail {

struct PointFile {
  std::filesystem::path path;
  std::optional<std::uint64_t> size_bytes;  ///< Nothing for a pipe.
  std::size_t parts = 1;
};

/// What a list of paths comes to, with folders opened.
struct Inputs {
  std::vector<PointFile> clouds;
  std::vector<std::filesystem::path> maps;
};

/// Throws now for a path that is missing, or for a map whose leaf or convention differs.
Inputs sort_inputs(std::span<const std::filesystem::path> paths, const VoxelGridOptions& options);

inline double fraction(double read_bytes, double total_bytes) {
  return total_bytes > 0 ? std::min(read_bytes / total_bytes, 1.0) : 0;
}

/// One rank's share of the points in some files. Large files are cut into parts.
class FileFeed final : public PointFeed {
 public:
  FileFeed(std::span<const PointFile> files, std::size_t rank, std::size_t ranks);

  PointSource next(std::size_t worker, View<std::byte> room) override;
  std::uint64_t expected_points() const override;

  // While no worker runs:
  double total_bytes() const { return total_bytes_; }
  double read_bytes() const;

 private:
  struct Task {
    const PointFile* file;
    FilePart part;
    double size_bytes;
  };

  struct alignas(64) Worker {
    std::optional<PointReader> reader;
    double task_bytes = 0;
    double done_bytes = 0;
  };

  std::vector<Task> tasks_;
  double total_bytes_ = 0;
  std::atomic<std::size_t> taken_ = 0;
  std::array<Worker, cpu::kMaxWorkers> workers_;
};

}  // namespace cistern::detail
