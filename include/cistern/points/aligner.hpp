#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>

#include "cistern/points/point_view.hpp"
#include "cistern/points/pose.hpp"
#include "cistern/points/voxel_map.hpp"

namespace cistern {

struct AlignOptions {
  /// The search starts on voxels of the map's leaf, doubled until it reaches this. Larger ones
  /// reach from a worse guess, and 0 uses the map's leaf alone.
  double coarsest_leaf = 4.0;

  /// Over all leaves: from 1 to 10,000.
  std::uint32_t max_iterations = 200;

  /// A pose with a lower `Alignment::fit` or `support` has not converged: from 0 to 1.
  double min_fit = 0.75;
  double min_support = 0.008;

  /// Points of the scan that are nearer to its sensor than the first, or farther than the second,
  /// are left out.
  double min_range = 0;
  double max_range = std::numeric_limits<double>::infinity();

  /// The most CPU threads to use, up to 1,024, or 0 for the available cores. A GPU ignores it.
  int threads = 0;
};

/// Throws `InvalidArgument`, naming the setting and its range, if one is out of range.
void validate(const AlignOptions& options);

enum class AlignStatus : std::uint8_t {
  Converged,
  EmptyMap,
  EmptyScan,
  NoOverlap,      ///< Hardly any of the scan lies near the map.
  PoorFit,        ///< The best pose that was found leaves too much of the scan unexplained.
  Unconstrained,  ///< The scan can slide or turn, as on a plane or in a tunnel.
  IterationLimit,
};

/// Such as "no_overlap".
std::string_view name(AlignStatus status);

/// What it means and what to try, for people.
std::string_view explain(AlignStatus status);

struct Alignment {
  Pose pose;  ///< From scan to map. Unless `converged`, only where the search stopped.
  bool converged = false;
  AlignStatus status = AlignStatus::EmptyMap;
  std::uint32_t iterations = 0;

  /// NDT's score, as a mean over `points`. Higher is better.
  double score = 0;

  /// Of the negative score at `pose`, 6 x 6: x, y, z, rx, ry, rz, about the sensor, in map axes.
  std::array<double, 36> hessian{};

  std::uint64_t points = 0;  ///< Those used: finite, in range and not exactly at the sensor.
  double overlap = 0;        ///< The share of them in or beside a kept voxel.
  double fit = 0;            ///< From 0 to 1: how well those lie on the map's surfaces.
  double support = 0;        ///< The share of those that resists the easiest shift or turn.

  friend bool operator==(const Alignment&, const Alignment&) = default;
};

/// Finds the poses of scans in a map, by the normal distributions transform. It keeps its own copy
/// of the map on the pool's device, at several leaves. One thread uses it at a time.
class Aligner {
 public:
  /// Blocking.
  Aligner(const Pool& pool, const VoxelMap& map, const AlignOptions& options = {});

  /// Blocking. The coarser leaves then know only the points of kept voxels.
  Aligner(const Pool& pool, const VoxelGrid& grid, const AlignOptions& options, StreamRef stream);

  Aligner(Aligner&& other) noexcept;
  Aligner& operator=(Aligner&& other) noexcept;
  ~Aligner();

  /// Blocking, and once warm it does not allocate. `scan` lies on the host or the aligner's device,
  /// and has fewer than 2^31 points. The result has the same bytes on every backend. Throws
  /// `InvalidArgument` unless `guess` is a rigid motion.
  Alignment align(const PointView& scan, const Pose& guess, StreamRef stream);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace cistern
