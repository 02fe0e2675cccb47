#include "cistern/points/aligner.hpp"

#include <algorithm>

#include "cistern/memory/copy.hpp"
#include "core/stream_state.hpp"
#include "points/align/alignment.hpp"
#include "points/align/cuda_search.hpp"
#include "points/align/level_builder.hpp"
#include "points/build_engine.hpp"
#include "points/kernel_device.hpp"

namespace cistern {
namespace detail::align {
namespace {

/// A guess may have been printed with few digits, so its rotation is made exact.
Rigid to_rigid(const Pose& guess) {
  const auto& m = guess.matrix;
  bool rigid = std::ranges::all_of(m, [](double value) { return std::abs(value) < 1e30; }) &&
               m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1;
  const auto [x, y, z, w] = guess.quaternion();
  const Rigid exact = {{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w),
                        2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w),
                        2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)},
                       guess.translation()};
  for (std::size_t i = 0; i < 9; ++i)
    rigid &= std::abs(exact.rotation[i] - m[i / 3 * 4 + i % 3]) < 0.01;
  if (!rigid) {
    throw InvalidArgument("align: the guess is not a rigid motion; give a finite rotation and ",
                          "translation, by rows, with the last row 0 0 0 1");
  }
  return exact;
}

}  // namespace
}  // namespace detail::align

void validate(const AlignOptions& options) {
  validate(VoxelGridOptions{
      .threads = options.threads, .min_range = options.min_range, .max_range = options.max_range});
  if (!(options.coarsest_leaf >= 0)) {
    throw InvalidArgument("coarsest_leaf is ", options.coarsest_leaf, "; it must not be negative");
  }
  if (options.max_iterations < 1 || options.max_iterations > 10'000) {
    throw InvalidArgument("max_iterations is ", options.max_iterations,
                          "; it must lie between 1 and 10000");
  }
  if (!(options.min_support >= 0 && options.min_support <= 1)) {
    throw InvalidArgument("min_support is ", options.min_support, "; it must lie between 0 and 1");
  }
  if (!(options.min_fit >= 0 && options.min_fit <= 1)) {
    throw InvalidArgument("min_fit is ", options.min_fit, "; it must lie between 0 and 1");
  }
}

struct Aligner::State {
  State(const Pool& shared_pool, const AlignOptions& settings)
      : pool(shared_pool.share()), options(settings) {
    validate(options);
    if (detail::computes_on_cpu(pool.device())) return;
    parts = pool.allocate<detail::align::Sums>(detail::align::kCudaParts);
    outcome = pool.staging().allocate<detail::align::Outcome>(1);
  }

  void upload(std::vector<detail::align::HostLevel> host_levels, StreamRef stream) {
    const auto resident = [&]<class T>(const std::vector<T>& values) {
      Buffer<T> buffer = pool.allocate<T>(values.size(), stream);
      copy(host_view(values), buffer.view(), stream);
      stream.wait();
      memory.push_back(buffer.allocation());
      return buffer.data();
    };
    for (detail::align::HostLevel& host : host_levels) {
      detail::align::Level& level = levels.at(level_count++) = host.level;
      level.slots = resident(host.slots);
      level.neighbourhoods = resident(host.neighbourhoods);
      level.gaussians = resident(host.gaussians);
      level.unblurred = host.unblurred.empty() ? level.gaussians : resident(host.unblurred);
      host = {};
    }
  }

  void require_stream(StreamRef stream) const {
    detail::StreamState::of(stream).refuse_while_recording("align");
    if (stream.device() != pool.device()) {
      throw InvalidArgument("align: the aligner is on ", pool.device(),
                            ", but the stream belongs to ", stream.device());
    }
  }

  detail::align::Outcome search_on_gpu(detail::align::Job job, View<const std::byte> scan,
                                       StreamRef stream) {
    // Every pass reads the scan, so it crosses the bus first. The copy keeps its alignment.
    if (scan.location().on_host()) {
      const std::size_t skew = reinterpret_cast<std::uintptr_t>(scan.data()) % sizeof(double);
      detail::make_room(staged, scan.size() + sizeof(double), pool, stream);
      copy(scan, staged.view().slice(skew, scan.size()), stream);
      job.scan.points.data = staged.data() + skew;
    }
    detail::align::search_on_cuda(job, parts.data(), outcome.data(), stream);
    stream.wait();
    return *outcome.data();
  }

  Pool pool;
  AlignOptions options;
  std::array<detail::align::Level, detail::align::kMaxLevels> levels{};
  std::uint32_t level_count = 0;
  std::vector<Allocation> memory;  // Of the levels. Every call waits, so no stream outlasts it.

  // For a GPU.
  Buffer<std::byte> staged;
  Buffer<detail::align::Sums> parts;
  Buffer<detail::align::Outcome> outcome;
};

Aligner::Aligner(const Pool& pool, const VoxelMap& map, const AlignOptions& options)
    : state_(std::make_unique<State>(pool, options)) {
  const Stream stream(pool.device());
  state_->upload(detail::align::build_levels(map, options.coarsest_leaf), stream);
}

Aligner::Aligner(const Pool& pool, const VoxelGrid& grid, const AlignOptions& options,
                 StreamRef stream)
    : state_(std::make_unique<State>(pool, options)) {
  state_->require_stream(stream);
  const HostGrid host = grid.download(stream);
  state_->upload(detail::align::build_levels(host.voxels(), grid.options(), options.coarsest_leaf),
                 stream);
}

Aligner::Aligner(Aligner&& other) noexcept = default;
Aligner& Aligner::operator=(Aligner&& other) noexcept = default;
Aligner::~Aligner() = default;

Alignment Aligner::align(const PointView& scan, const Pose& guess, StreamRef stream) {
  if (!state_) throw InvalidState("align: the aligner has been moved from; use the new owner");
  State& own = *state_;
  own.require_stream(stream);
  const Device device = own.pool.device();
  const detail::align::Job job = {
      .scan = {detail::point_source(scan, "align"), {own.options.min_range, own.options.max_range}},
      .levels = own.levels,
      .level_count = own.level_count,
      .max_iterations = own.options.max_iterations,
      .guess = detail::align::to_rigid(guess)};
  const std::size_t count = job.scan.points.count;
  if (own.level_count == 0) return {.pose = guess, .status = AlignStatus::EmptyMap};
  if (count == 0) return {.pose = guess, .status = AlignStatus::EmptyScan};
  if (count > INT32_MAX) {
    throw InvalidArgument("align: ", count, " points are more than the ", INT32_MAX,
                          " that a scan may have; thin it");
  }
  const Location location = scan.bytes().location();
  if (!location.on_host() && !location.reachable_from(device)) {
    throw InvalidArgument("align: the scan is in ", location, ", which ", device,
                          " cannot reach; copy it");
  }
  if (device.is_cpu()) stream.wait();
  const detail::align::Outcome outcome = device.is_cpu()
                                             ? search_on_cpu(job, own.options.threads)
                                             : own.search_on_gpu(job, scan.bytes(), stream);
  return conclude(outcome, own.levels[0], own.options);
}

}  // namespace cistern
