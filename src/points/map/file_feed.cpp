#include "points/map/file_feed.hpp"

#include "cistern/points/io/list_point_files.hpp"
#include "os/input_file.hpp"
#include "points/map/cgrid.hpp"

namespace cistern::detail {
namespace {

/// Small enough to keep every thread busy with one file, and large enough to be worth opening.
constexpr std::uint64_t kPartBytes = std::uint64_t{16} << 20;
constexpr std::uint64_t kMaxParts = 1024;

PointFile point_file(const std::filesystem::path& path) try {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  PointFile file = {path};
  if (!error && is_regular_file(status)) file.size_bytes = file_size(path, error);
  // This tells the cause, and knows standard input on a system that has no such file.
  if (error) file.size_bytes = os::InputFile(path).size_bytes();
  const std::uint64_t parts = std::min(file.size_bytes.value_or(0) / kPartBytes, kMaxParts);
  // The second half of a file that cannot be cut is empty.
  if (parts > 1 && PointReader(path, {1, 2}).progress() < 1) file.parts = parts;
  return file;
} catch (const std::system_error& error) {
  throw IoError(path.string(), ": cannot read: ", error.code().message());
}

}  // namespace

Inputs sort_inputs(std::span<const std::filesystem::path> paths, const VoxelGridOptions& options) {
  Inputs inputs;
  for (const std::filesystem::path& path : paths) {
    if (std::error_code unreadable; is_directory(path, unreadable)) {
      for (const auto& tile : list_point_files(path)) inputs.clouds.push_back(point_file(tile));
    } else if (const std::optional<VoxelGridOptions> stored = VoxelMap::stored_options(path)) {
      require_same_rules(path.string(), *stored, options);
      inputs.maps.push_back(path);
    } else {
      inputs.clouds.push_back(point_file(path));
    }
  }
  return inputs;
}

FileFeed::FileFeed(std::span<const PointFile> files, std::size_t rank, std::size_t ranks) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::uint64_t size_bytes = files[i].size_bytes.value_or(0);
    const std::size_t parts = files[i].parts;
    for (std::size_t part = 0; part < parts; ++part) {
      if ((files[i].size_bytes ? (i + part) % ranks : 0) != rank) continue;
      tasks_.push_back(
          {&files[i], {part, parts}, static_cast<double>(size_bytes) / static_cast<double>(parts)});
      total_bytes_ += tasks_.back().size_bytes;
    }
  }
}

PointSource FileFeed::next(std::size_t worker, View<std::byte> room) {
  Worker& own = workers_[worker];
  while (true) {
    if (own.reader) {
      const PointSource chunk = point_source(own.reader->read(room), "map");
      if (chunk.count != 0) return chunk;
      own.reader.reset();
      own.done_bytes += own.task_bytes;
    }
    const std::size_t task = taken_++;
    if (task >= tasks_.size()) return {};
    own.reader.emplace(tasks_[task].file->path, tasks_[task].part);
    own.task_bytes = tasks_[task].size_bytes;
  }
}

std::uint64_t FileFeed::expected_points() const {
  return static_cast<std::uint64_t>(total_bytes_) / (3 * sizeof(float));
}

double FileFeed::read_bytes() const {
  double total = 0;
  for (const Worker& worker : workers_) {
    total +=
        worker.done_bytes + (worker.reader ? worker.reader->progress() * worker.task_bytes : 0);
  }
  return total;
}

}  // namespace cistern::detail
