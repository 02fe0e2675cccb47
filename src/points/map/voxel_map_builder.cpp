#include "cistern/points/voxel_map_builder.hpp"

#include "core/stream_state.hpp"
#include "points/map/accumulator.hpp"
#include "points/map/cgrid.hpp"
#include "points/map/file_feed.hpp"
#include "points/map/map_state.hpp"

namespace cistern {

struct VoxelMapBuilder::State {
  State(Device where, const VoxelGridOptions& settings)
      : device(where), options(settings), accumulator(where, settings) {}

  /// Runs a step that leaves some points in and others out if it throws.
  template <class Step>
  void change(const Step& step) {
    broken = true;
    step();
    broken = false;
  }

  void keep(detail::Run run) {
    runs.push(std::move(run));
    detail::require_voxel_limit(runs.longest(), options);
  }

  /// Says whether the feed has ended.
  bool pump(detail::PointFeed& feed) {
    const std::size_t room = std::max(detail::Accumulator::kFreeRoom, runs.longest());
    const bool ended =
        accumulator.pump(feed, options.max_voxels != 0 ? std::min(room, options.max_voxels) : room);
    if (accumulator.full()) keep(accumulator.drain());
    return ended;
  }

  Device device;
  VoxelGridOptions options;
  detail::Accumulator accumulator;
  detail::RunStack runs;
  bool broken = false;
};

VoxelMapBuilder::VoxelMapBuilder(Device device, const VoxelGridOptions& options) {
  validate(options);
  state_ = std::make_unique<State>(device, options);
}

VoxelMapBuilder::VoxelMapBuilder(VoxelMapBuilder&& other) noexcept = default;
VoxelMapBuilder& VoxelMapBuilder::operator=(VoxelMapBuilder&& other) noexcept = default;
VoxelMapBuilder::~VoxelMapBuilder() = default;

VoxelMapBuilder::State& VoxelMapBuilder::state() const {
  if (!state_) throw InvalidState("map: the builder has been moved from; use the new owner");
  if (state_->broken) {
    throw InvalidState("map: an earlier call failed with part of its points added; ",
                       "start again with a new builder");
  }
  return *state_;
}

void VoxelMapBuilder::add(const PointView& points, StreamRef stream) {
  State& own = state();
  detail::StreamState::of(stream).refuse_while_recording("add");
  const detail::PointSource source = detail::point_source(points, "add");
  const Location location = points.bytes().location();
  if (source.count != 0 && !location.on_host() && !location.reachable_from(own.device)) {
    throw InvalidArgument("add: the points are in ", location, ", which ", own.device,
                          " cannot reach; copy them, or build where they are");
  }
  stream.wait();
  detail::ViewFeed feed(source, location, own.device);
  own.change([&] {
    for (bool ended = false; !ended;) ended = own.pump(feed);
  });
}

void VoxelMapBuilder::add(const VoxelMap& map) {
  State& own = state();
  detail::require_same_rules("add: the map", map.options(), own.options);
  own.change([&] { own.keep(detail::MapState::of(map).run.share()); });
}

void VoxelMapBuilder::add_files(std::span<const std::filesystem::path> paths,
                                const OnProgress& on_progress) {
  State& own = state();
  const detail::Inputs inputs = detail::sort_inputs(paths, own.options);
  detail::FileFeed feed(inputs.clouds, 0, 1);
  const std::uint64_t points_before = own.accumulator.points();
  own.change([&] {
    for (const std::filesystem::path& map : inputs.maps) {
      own.keep(detail::read_cgrid(map, own.options, [](const auto&) { return true; }));
    }
    for (bool ended = false; !ended;) {
      ended = own.pump(feed);
      if (!on_progress) continue;
      on_progress({own.accumulator.points() - points_before,
                   ended ? 1 : detail::fraction(feed.read_bytes(), feed.total_bytes())});
    }
  });
}

VoxelMap VoxelMapBuilder::finish() {
  State& own = state();
  detail::Run whole;
  own.change([&] {
    own.keep(own.accumulator.drain());
    whole = own.runs.collapse();
    detail::require_voxel_limit(whole.cells.size(), own.options);
  });
  return detail::MapState::make(own.options, std::move(whole));
}

}  // namespace cistern
