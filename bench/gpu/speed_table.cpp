#include <fmt/core.h>

#include <optional>

#include "cistern/core/recording.hpp"
#include "cistern/points/voxel_grid_builder.hpp"
#include "gpu/sort_pipeline.hpp"
#include "gpu/tables.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

constexpr int kScanRuns = 500;
constexpr int kLargeRuns = 30;

struct Row {
  const char* work;
  StagedCloud& cloud;
  Placement placement;
  const char* target;
  int runs;
  bool beside_upload = false;  ///< The target is a multiple of the time of the upload alone.
};

void require_same(std::span<const Voxel> voxels, const HostGrid& expected, const Row& row,
                  const char* contender) {
  if (!std::ranges::equal(voxels, expected.voxels())) {
    throw Error(row.work, ": ", contender, " does not give the builder's voxels");
  }
}

/// Every way to do one row's work, checked against the others.
class Contenders {
 public:
  Contenders(const Row& row, bool with_baselines, StreamRef stream) : row_(row), stream_(stream) {
    build();
    const HostGrid expected = grid_.download(stream);
    recording_ = record(stream, [&] { build(); });
    recording_->replay(stream);
    const HostGrid replayed = grid_.download(stream);
    require_same(replayed.voxels(), expected, row, "the replay");
    if (!with_baselines) return;
    for (const Transfers transfers : {Transfers::Six, Transfers::Two}) {
      // A new one each time, so that it cannot pass on what the other left.
      pipeline_.emplace(row.cloud, row.placement, expected.summary().occupied, stream);
      pipeline_->run(transfers);
      require_same(pipeline_->sorted_voxels(), expected, row, "a sort pipeline");
    }
  }

  /// In the order of the table's columns.
  std::vector<std::function<void()>> works() {
    std::vector<std::function<void()>> list;
    if (pipeline_) {
      list.emplace_back([this] { pipeline_->run(Transfers::Six); });
      list.emplace_back([this] { pipeline_->run(Transfers::Two); });
    }
    list.emplace_back([this] {
      build();
      finish();
    });
    list.emplace_back([this] {
      recording_->replay(stream_);
      finish();
    });
    return list;
  }

 private:
  void build() { builder_.build(row_.cloud.view(row_.placement), grid_, stream_); }

  void finish() {
    if (row_.placement == Placement::HostToHost) {
      grid_.download(stream_);
    } else {
      stream_.wait();
    }
  }

  const Row& row_;
  StreamRef stream_;
  Pool pool_{stream_.device()};
  VoxelGridBuilder builder_{pool_};
  VoxelGrid grid_;
  std::optional<Recording> recording_;
  std::optional<SortPipeline> pipeline_;
};

void print_row(const Row& row, bool with_baselines, StreamRef stream) {
  Contenders contenders(row, with_baselines, stream);
  std::vector<std::function<void()>> works = contenders.works();
  const std::size_t columns = works.size();
  if (row.beside_upload) {
    works.emplace_back([&] {
      row.cloud.upload(stream);
      stream.wait();
    });
  }
  const std::vector<Timing> timings = measure(works, row.runs);

  fmt::print("| {} |", row.work);
  for (const Timing& timing : std::span(timings).first(columns)) {
    fmt::print(" {}", to_string(timing));
    if (row.beside_upload) fmt::print(", {:.2f} ×", timing.median_us / timings.back().median_us);
    fmt::print(" |");
  }
  fmt::print(" {}{} |\n", row.target, row.beside_upload ? to_string(timings.back()) : "");
}

}  // namespace

void print_speed_table(Device device, bool with_baselines) {
  const Stream stream(device);
  const Points vls128 = read_scan("vls128.pcd");
  const Points tiles = tile(vls128);
  StagedCloud pair(read_scan("pair_target.ply"), stream);
  StagedCloud scan(vls128, stream);
  StagedCloud large(tiles, stream);
  StagedCloud shuffled(shuffle(tiles), stream);

  fmt::print("| Work |{} Builder | Builder, replayed | Target |\n|---|{}---|---|---|\n",
             with_baselines ? " Sort, six transfers | Sort, two transfers |" : "",
             with_baselines ? "---|---|" : "");
  using enum Placement;
  for (const Row& row : std::initializer_list<Row>{
           {"`pair_target.ply`, host to host", pair, HostToHost, "80", kScanRuns},
           {"`vls128.pcd`, host to host", scan, HostToHost, "140", kScanRuns},
           {"`vls128.pcd`, resident", scan, Resident, "45", kScanRuns},
           {"10M, resident", large, Resident, "600", kLargeRuns},
           {"10M shuffled, resident", shuffled, Resident, "1500", kLargeRuns},
           {"10M, host to host", large, HostToHost, "1.4 × the upload alone, ", kLargeRuns,
            true}}) {
    print_row(row, with_baselines, stream);
  }
}

}  // namespace cistern::bench
