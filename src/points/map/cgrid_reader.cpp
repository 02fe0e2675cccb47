#include <fmt/core.h>

#include <cmath>
#include <system_error>
#include <vector>

#include "os/input_file.hpp"
#include "points/map/cgrid.hpp"

namespace cistern::detail {
namespace {

constexpr const char* kRemedy = "; copy it again, or rebuild it from its scans";

/// Whether some points could have given these sums, which keeps later arithmetic in range.
bool is_possible(const Cell& cell, const VoxelGridOptions& options) {
  const bool strays = options.convention != Convention::Cistern;
  const std::int64_t reach = strays ? kMaxStrayQuanta : kHalfLeafQuanta;
  const std::int64_t most = reach * cell.count;
  const auto fits = [&](std::int64_t sum) { return sum >= -most && sum <= most; };
  const auto fits_square = [&](const WideSum& sum) {
    return std::abs(sum.to_double()) <= static_cast<double>(most) * static_cast<double>(reach);
  };
  return cell.count > 0 && std::ranges::all_of(cell.first, fits) &&
         std::ranges::all_of(cell.sums().second, fits_square);
}

std::optional<Cell> to_cell(const CgridRecord& record, const VoxelGridOptions& options) {
  VoxelSums sums = {record.count, record.first};
  for (std::size_t i = 0; i < 6; ++i) {
    const auto low = static_cast<std::int64_t>(record.second[i].low);
    sums.second[i] = {low, WideSum::wrapping_add(record.second[i].high, low < 0 ? 1 : 0)};
  }
  Cell cell = {record.index};
  return cell.assign(sums) && is_possible(cell, options) ? std::optional(cell) : std::nullopt;
}

class CgridFile {
 public:
  explicit CgridFile(const std::filesystem::path& path) : path_(path), file_(path) {
    header_.magic = {};
    header_bytes_ = file_.read({reinterpret_cast<char*>(&header_), sizeof header_});
    checksum_.add({reinterpret_cast<char*>(&header_), sizeof header_});
  }

  bool has_magic() const { return header_.magic == CgridHeader::kMagic; }

  /// Checks the header, and the file's size.
  VoxelGridOptions options() const {
    if (header_bytes_ == 0) refuse("the file is empty");
    if (!has_magic()) refuse("it does not start as a .cgrid file does");
    if (header_.version > CgridHeader::kVersion) {
      throw FormatError(path_.string(), ": it has version ", header_.version,
                        " of the .cgrid format, and this Cistern reads up to ",
                        CgridHeader::kVersion, "; upgrade Cistern, unless the file is damaged");
    }
    if (header_bytes_ < sizeof header_) refuse("it is truncated within its header");
    if (header_.checksum != header_.own_checksum()) refuse("its header is damaged");
    const std::uint64_t size_bytes = file_.size_bytes().value_or(0);
    const std::uint64_t body = size_bytes - sizeof header_ - sizeof(std::uint64_t);
    if (body > size_bytes || body % sizeof(CgridRecord) != 0 ||
        body / sizeof(CgridRecord) != header_.records) {
      refuse(fmt::format(
          "its {} bytes are not the {} voxels that it claims, so it is truncated or damaged",
          size_bytes, header_.records));
    }
    if (!has_possible_header()) refuse("its header holds impossible values");
    return {.leaf = header_.leaf, .convention = static_cast<Convention>(header_.convention)};
  }

  Run read(const std::function<bool(const cpu::VoxelIndex&)>& keeps) {
    const VoxelGridOptions rules = options();
    // The room that is not kept is never touched.
    Buffer<Cell> cells = allocate_cells(header_.records);
    std::size_t kept = 0;
    std::uint64_t points = 0;
    std::optional<cpu::VoxelIndex> previous;
    std::vector<CgridRecord> batch;
    for (std::uint64_t left = header_.records; left > 0; left -= batch.size()) {
      batch.resize(std::min<std::uint64_t>(left, 2048));
      take(std::span(batch));
      for (const CgridRecord& record : batch) {
        const std::optional<Cell> cell = to_cell(record, rules);
        if (!cell || (previous && *previous >= record.index)) refuse("a voxel in it is damaged");
        previous = record.index;
        points += record.count;
        if (keeps(record.index)) cells.data()[kept++] = *cell;
      }
    }
    const std::uint64_t expected = checksum_.value();
    std::array<std::uint64_t, 1> stored{};
    take(std::span<std::uint64_t>(stored));
    if (stored[0] != expected) refuse("its checksum does not match, so it is damaged");

    const GridSummary summary = {.points = header_.points,
                                 .skipped = header_.skipped,
                                 .min = header_.min,
                                 .max = header_.max,
                                 .out_of_range = header_.out_of_range};
    if (points != used_points(summary)) refuse("its voxels do not hold the points that it claims");
    return {summary, cells.slice(0, kept)};
  }

 private:
  bool has_possible_header() const {
    bool bounded = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      bounded &= std::isfinite(header_.max[axis] - header_.min[axis]) &&
                 header_.min[axis] <= header_.max[axis];
    }
    return bounded && header_.version != 0 && header_.leaf >= 1e-6 && header_.leaf <= 1e6 &&
           header_.convention <= static_cast<std::uint32_t>(Convention::Autoware) &&
           header_.skipped <= header_.points &&
           header_.out_of_range <= header_.points - header_.skipped;
  }

  template <class T>
  void take(std::span<T> values) {
    const std::span<char> bytes(reinterpret_cast<char*>(values.data()), values.size_bytes());
    if (file_.read(bytes) != bytes.size()) refuse("it is truncated");
    checksum_.add({bytes.data(), bytes.size()});
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw FormatError(path_.string(), ": ", cause, kRemedy);
  }

  RunningChecksum checksum_;
  const std::filesystem::path& path_;
  os::InputFile file_;
  CgridHeader header_;
  std::size_t header_bytes_ = 0;
};

[[noreturn]] void throw_unreadable(const std::filesystem::path& path, std::error_code cause) {
  throw IoError(path.string(), ": cannot read: ", cause.message());
}

}  // namespace

std::optional<VoxelGridOptions> read_cgrid_options(const std::filesystem::path& path) try {
  if (std::error_code missing; !is_regular_file(path, missing)) return std::nullopt;
  const CgridFile file(path);
  if (!file.has_magic() && !named_cgrid(path)) return std::nullopt;
  return file.options();
} catch (const std::system_error& error) {
  throw_unreadable(path, error.code());
}

Run read_cgrid(const std::filesystem::path& path, const VoxelGridOptions& options,
               const std::function<bool(const cpu::VoxelIndex&)>& keeps) try {
  CgridFile file(path);
  require_same_rules(path.string(), file.options(), options);
  return file.read(keeps);
} catch (const std::system_error& error) {
  throw_unreadable(path, error.code());
}

void require_same_rules(const std::string& what, const VoxelGridOptions& theirs,
                        const VoxelGridOptions& ours) {
  if (theirs.leaf == ours.leaf && theirs.convention == ours.convention) return;
  throw InvalidArgument(
      fmt::format("{}: it has leaf {} and convention {}, not {} and {}; use those, or rebuild it "
                  "from its scans",
                  what, theirs.leaf, name(theirs.convention), ours.leaf, name(ours.convention)));
}

}  // namespace cistern::detail
