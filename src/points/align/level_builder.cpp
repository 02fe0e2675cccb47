#include "points/align/level_builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "points/finalize.hpp"
#include "points/map/map_state.hpp"

namespace cistern::detail::align {
namespace {

using Index = std::array<std::int32_t, 3>;

/// Some points of one voxel, in leaves from its corner.
struct Blob {
  Index index;
  std::uint32_t points;  ///< It stops counting at what keeps any voxel.
  double weight;
  std::array<double, 3> mean;
  Symmetric3 covariance;
};

/// Near the sensor a voxel has thousands of points, which must not outvote its neighbours.
double weight_of(std::uint32_t points) { return std::min<double>(points, 10); }

Symmetric3 to_symmetric(const Symmetric& m) { return {m[0], m[1], m[2], m[3], m[4], m[5]}; }

Blob blob_of(const Voxel& voxel, double leaf) {
  Blob blob = {voxel.index, voxel.count, weight_of(voxel.count)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    blob.mean[axis] = voxel.mean[axis] / leaf - voxel.index[axis];
  }
  blob.covariance = affine(to_symmetric(voxel.covariance), 1 / (leaf * leaf), 0);
  return blob;
}

/// Without the identity that Autoware adds to the scatter, which hides every thin surface.
Blob unblurred(Blob blob, const VoxelGridOptions& options) {
  if (options.convention != Convention::Autoware) return blob;
  constexpr double kRounding = 1e-6;  // More than a float32 covariance of up to 1 can have lost.
  const Symmetric3 own = shifted(
      blob.covariance, (kRounding - 1.0 / (blob.points - 1)) / (options.leaf * options.leaf));
  const Eigenvalues values = eigenvalues(own);
  blob.covariance = raise_eigenvalues(own, values, options.min_eigenvalue_ratio * values.large);
  return blob;
}

Blob blob_of(const Cell& cell) {
  const Spread spread = spread_of(to_moments(cell.sums()));
  Blob blob = {cell.index, cell.count, weight_of(cell.count)};
  for (std::size_t axis = 0; axis < 3; ++axis)
    blob.mean[axis] = 0.5 + spread.mean[axis] / kQuantaPerLeaf;
  blob.covariance = affine(spread.scatter, 1 / (kQuantaPerLeaf * kQuantaPerLeaf * cell.count), 0);
  // Repeats of one point, such as a sensor's no-return points, are one point.
  const Symmetric3& s = spread.scatter;
  if (s.xx + s.yy + s.zz <= kMinVariance * cell.count) blob.weight = blob.points = 1;
  return blob;
}

void absorb(Blob& blob, const Blob& other) {
  const double share = other.weight / (blob.weight + other.weight);
  std::array<double, 3> gap;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    gap[axis] = other.mean[axis] - blob.mean[axis];
    blob.mean[axis] += share * gap[axis];
  }
  const auto [x, y, z] = gap;
  blob.covariance =
      add_scaled(add_scaled(affine(blob.covariance, 1 - share, 0), share, other.covariance),
                 share * (1 - share), {x * x, x * y, x * z, y * y, y * z, z * z});
  blob.weight += other.weight;
  blob.points = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{blob.points} + other.points, UINT32_MAX));
}

/// The same points in voxels of twice the leaf.
void coarsen(std::vector<Blob>& blobs) {
  for (Blob& blob : blobs) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      blob.mean[axis] = (blob.mean[axis] + (blob.index[axis] & 1)) / 2;
      blob.index[axis] >>= 1;
    }
    blob.covariance = affine(blob.covariance, 0.25, 0);
  }
  std::ranges::stable_sort(blobs, {}, &Blob::index);
  std::size_t size = 0;
  for (const Blob& blob : blobs) {
    if (size > 0 && blobs[size - 1].index == blob.index) {
      absorb(blobs[size - 1], blob);
    } else {
      blobs[size++] = blob;
    }
  }
  blobs.resize(size);
}

Gaussian gaussian_of(const Blob& blob, const Symmetric3& covariance) {
  return {{static_cast<float>(blob.mean[0]), static_cast<float>(blob.mean[1]),
           static_cast<float>(blob.mean[2])},
          to_floats(inverse(covariance)),
          static_cast<float>(eigenvalues(covariance).small)};
}

/// Gives each cell that is at or beside one of the sorted `indices` its neighbourhood.
void link(std::span<const Index> indices, HostLevel& host) {
  if (indices.size() > Neighbourhood::kMaxVoxels) {
    throw CapacityExceeded("align: the map keeps ", indices.size(),
                           " voxels, more than the limit of ", Neighbourhood::kMaxVoxels,
                           "; raise the leaf");
  }
  std::vector<std::pair<Index, std::uint32_t>> links;
  links.reserve(7 * indices.size());
  for (std::uint32_t side = 0; side < 7; ++side) {
    const auto sorted = std::ssize(links);
    for (std::uint32_t place = 0; place < indices.size(); ++place) {
      Index cell;
      bool exists = true;
      for (std::uint32_t axis = 0; axis < 3; ++axis) {
        const std::int64_t wide =
            std::int64_t{indices[place][axis]} - Neighbourhood::step(side, axis);
        cell[axis] = static_cast<std::int32_t>(wide);
        exists &= cell[axis] == wide;
      }
      if (exists) links.emplace_back(cell, 8 * place + side);
    }
    std::inplace_merge(links.begin(), links.begin() + sorted, links.end());
  }

  const auto opens_cell = [&](std::size_t i) {
    return i == 0 || links[i].first != links[i - 1].first;
  };
  std::size_t cells = 0;
  for (std::size_t i = 0; i < links.size(); ++i) cells += opens_cell(i) ? 1 : 0;
  host.neighbourhoods.reserve(cells);
  host.slots.assign(std::bit_ceil(2 * cells), {0, 0, 0, -1});
  const auto mask = host.level.mask = static_cast<std::uint32_t>(host.slots.size() - 1);
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (opens_cell(i)) {
      const auto [x, y, z] = links[i].first;
      std::uint32_t at = hash_index(x, y, z);
      while (host.slots[at & mask].voxel >= 0) ++at;
      host.slots[at & mask] = {x, y, z, static_cast<std::int32_t>(host.neighbourhoods.size())};
      host.neighbourhoods.emplace_back();
    }
    Neighbourhood& near = host.neighbourhoods.back();
    near.entries[near.count++] = links[i].second;
  }
}

/// Magnusson's fit of a Gaussian to the logarithm of a mixture with outliers, with the constants
/// of PCL and Autoware.
Level scoring_at(double leaf) {
  constexpr double kOutlierRatio = 0.55;
  const double odds = 10 * (1 - kOutlierRatio) / (kOutlierRatio / (leaf * leaf * leaf));
  const double height = std::log1p(odds);
  const double sharpness = -2 * std::log(std::log1p(odds * std::exp(-0.5)) / height);
  return {.sharpness = static_cast<float>(sharpness),
          .height = height,
          .leaf = leaf,
          .inverse_leaf = 1 / leaf};
}

HostLevel finest_level(std::span<const Voxel> kept, const VoxelGridOptions& options) {
  HostLevel host = {.level = scoring_at(options.leaf)};
  std::vector<Index> indices;
  indices.reserve(kept.size());
  host.gaussians.reserve(kept.size());
  for (const Voxel& voxel : kept) {
    const Blob blob = blob_of(voxel, options.leaf);
    indices.push_back(voxel.index);
    host.gaussians.push_back(gaussian_of(blob, blob.covariance));
    if (options.convention != Convention::Autoware) continue;
    host.unblurred.push_back(gaussian_of(blob, unblurred(blob, options).covariance));
  }
  link(indices, host);
  return host;
}

void add_coarse_levels(std::vector<Blob> blobs, const VoxelGridOptions& options,
                       double coarsest_leaf, std::vector<HostLevel>& levels) {
  // Fewer voxels than this tell too little of a pose to be of help.
  constexpr std::size_t kLeastVoxels = 24;
  for (double leaf = options.leaf; leaf < coarsest_leaf && levels.size() < kMaxLevels;) {
    leaf *= 2;
    coarsen(blobs);
    HostLevel host = {.level = scoring_at(leaf)};
    std::vector<Index> indices;
    for (const Blob& blob : blobs) {
      if (blob.points < options.min_points) continue;
      indices.push_back(blob.index);
      // A blur of a twentieth of the leaf widens the basin of each surface.
      host.gaussians.push_back(gaussian_of(blob, shifted(blob.covariance, 0.05 * 0.05)));
    }
    if (indices.size() < kLeastVoxels) break;
    link(indices, host);
    levels.push_back(std::move(host));
  }
}

}  // namespace

std::vector<HostLevel> build_levels(const VoxelMap& map, double coarsest_leaf) {
  std::vector<HostLevel> levels;
  if (map.summary().voxels == 0) return levels;
  {
    const HostGrid grid = map.grid();
    levels.push_back(finest_level(grid.voxels(), map.options()));
  }
  const std::span<const Cell> cells = MapState::of(map).run.span();
  std::vector<Blob> blobs(cells.size());
  std::ranges::transform(cells, blobs.begin(), [](const Cell& cell) { return blob_of(cell); });
  add_coarse_levels(std::move(blobs), map.options(), coarsest_leaf, levels);
  return levels;
}

std::vector<HostLevel> build_levels(std::span<const Voxel> kept, const VoxelGridOptions& options,
                                    double coarsest_leaf) {
  std::vector<HostLevel> levels;
  if (kept.empty()) return levels;
  levels.push_back(finest_level(kept, options));
  std::vector<Blob> blobs(kept.size());
  std::ranges::transform(kept, blobs.begin(), [&](const Voxel& voxel) {
    return unblurred(blob_of(voxel, options.leaf), options);
  });
  add_coarse_levels(std::move(blobs), options, coarsest_leaf, levels);
  return levels;
}

}  // namespace cistern::detail::align
