#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // At -Og, GCC cannot obey them.
#include <xxhash.h>

#include "cistern/points/voxel_map.hpp"
#include "points/io/write/write_file.hpp"
#include "points/map/map_output.hpp"

// The `.cgrid` format of docs/grid-files.md: a header, the records and a checksum of both.

namespace cistern::detail {

static_assert(std::endian::native == std::endian::little, "the structs below are the file's bytes");

struct CgridHeader {
  static constexpr std::array<char, 8> kMagic = {'\x89', 'C', 'G', 'R', 'I', 'D', '\r', '\n'};
  static constexpr std::uint32_t kVersion = 1;

  std::uint64_t own_checksum() const { return XXH3_64bits(this, offsetof(CgridHeader, checksum)); }

  std::array<char, 8> magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint32_t convention = 0;
  double leaf = 0;
  std::uint64_t points = 0;
  std::uint64_t skipped = 0;
  std::uint64_t out_of_range = 0;
  std::uint64_t records = 0;
  std::array<double, 3> min{};
  std::array<double, 3> max{};
  std::uint64_t checksum = 0;
};

struct CgridRecord {
  /// Two's complement.
  struct Int128 {
    std::uint64_t low;
    std::int64_t high;
  };

  std::array<std::int32_t, 3> index;
  std::uint32_t count;
  std::array<std::int64_t, 3> first;
  std::array<Int128, 6> second;
};

static_assert(sizeof(CgridHeader) == 112 && sizeof(CgridRecord) == 136);

/// XXH3 of bytes that come in pieces.
class RunningChecksum {
 public:
  RunningChecksum() { XXH3_64bits_reset(&state_); }

  void add(std::string_view bytes) { XXH3_64bits_update(&state_, bytes.data(), bytes.size()); }
  std::uint64_t value() const { return XXH3_64bits_digest(&state_); }

 private:
  XXH3_state_t state_{};
};

bool named_cgrid(const std::filesystem::path& path);

void produce_cgrid(const MapFeed& map, const io::Sink& sink);

/// Nothing if `path` is no regular file, or neither starts nor is named like a `.cgrid` file.
std::optional<VoxelGridOptions> read_cgrid_options(const std::filesystem::path& path);

/// Checks the whole file, and holds only the cells that `keeps` accepts. The summary is the file's.
Run read_cgrid(const std::filesystem::path& path, const VoxelGridOptions& options,
               const std::function<bool(const cpu::VoxelIndex&)>& keeps);

/// Throws `InvalidArgument` unless sums made by `theirs` can be added to sums made by `ours`.
void require_same_rules(const std::string& what, const VoxelGridOptions& theirs,
                        const VoxelGridOptions& ours);

}  // namespace cistern::detail
