#include "align/run.hpp"

#include <fmt/core.h>

#include "align/report.hpp"
#include "align/scan_files.hpp"
#include "align/tracker.hpp"
#include "cistern/points/io/read_points.hpp"
#include "cistern/points/io/require_writable.hpp"
#include "cistern/points/io/write_text.hpp"
#include "console.hpp"
#include "devices.hpp"
#include "figures.hpp"
#include "inputs.hpp"
#include "interrupt.hpp"
#include "paths.hpp"
#include "progress_bar.hpp"

namespace cistern::cli::align {
namespace {

VoxelMap build_map(const Request& request, Device device) {
  VoxelMapBuilder builder(device, request.grid);
  ProgressBar bar(false);
  builder.add_files(std::array{input_path(request.map)},
                    [&](const MapProgress& progress) { bar.show(progress); });
  return builder.finish();
}

/// A way through the map, scan by scan.
class Journey {
 public:
  Journey(const Request& request, Device device, bool alone)
      : request_(request),
        alone_(alone),
        stream_(device),
        pool_(device, {.buckets = Buckets::Eighths}),
        tracker_(Aligner(pool_, build_map(request, device), request.search), request.guess) {}

  const Pool& pool() const { return pool_; }

  void add(const PointView& points, std::uint64_t number, std::string scan, std::string time_s) {
    const Clock::time_point start = Clock::now();
    const Alignment alignment = tracker_.follow(points, number, stream_);
    const std::chrono::duration<double, std::milli> elapsed = Clock::now() - start;
    const Fix fix = {std::move(scan), std::move(time_s),  alignment,
                     pool_.device(),  request_.grid.leaf, elapsed.count()};
    ++scans_;
    converged_ += alignment.converged ? 1 : 0;
    if (writes_file()) trajectory_ += as_tum(fix);
    if (request_.json) return print_result(as_json(fix));
    if (alone_ && !request_.output) {
      if (alignment.converged) print_result(as_matrix(alignment.pose));
    } else if (!writes_file()) {
      print_result(as_tum(fix));
    }
    describe(fix, alone_);
  }

  void finish() const {
    if (writes_file() && scans_ > 0) write_text(trajectory_, path_of(request_.output.value()));
    if (!alone_)
      print_message(fmt::format("{} of {} converged.", converged_, counted(scans_, "scan")));
  }

 private:
  bool writes_file() const { return request_.output && request_.output != kStandardStream; }

  const Request& request_;
  bool alone_;
  MainStream stream_;
  Pool pool_;
  Tracker tracker_;
  std::string trajectory_;
  std::size_t scans_ = 0;
  std::size_t converged_ = 0;
};

void follow_files(const std::vector<ScanFile>& scans, Journey& journey) {
  if (scans.size() > 1) catch_interrupts();
  for (std::size_t i = 0; i < scans.size(); ++i) {
    if (interrupted()) throw Error("interrupted after ", i, " of ", scans.size(), " scans");
    const PointCloud cloud = read_points(scans[i].path);
    journey.add(cloud.view(), i, scans[i].path.string(), scans[i].time_s);
  }
}

void follow_channel(const std::string& name, const ListenOptions& options, Journey& journey) {
  Listener(name, options, journey.pool()).listen([&](const Frame& frame, const AnyView& points) {
    journey.add(points, frame.sequence(), fmt::format("frame {}", frame.sequence()),
                to_seconds(frame.capture_ns()));
  });
}

}  // namespace

void run(const Request& request) {
  const bool writes_file = request.output && request.output != kStandardStream;
  if (request.json || !writes_file) require_standard_output();
  if (writes_file) require_writable(path_of(*request.output));
  const std::vector<ScanFile> scans =
      request.channel ? std::vector<ScanFile>() : list_scans(request.scans);
  Journey journey(request, parse_compute_device(request.device), scans.size() == 1);
  try {
    if (request.channel) follow_channel(*request.channel, request.listen, journey);
    follow_files(scans, journey);
  } catch (const Error&) {
    journey.finish();  // The poses so far are good, and a channel's cannot be had again.
    throw;
  }
  journey.finish();
}

}  // namespace cistern::cli::align
