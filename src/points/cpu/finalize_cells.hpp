#pragma once

#include <algorithm>
#include <span>

#include "points/cpu/sums.hpp"
#include "points/finalize.hpp"

namespace cistern::detail::cpu {

/// A few voxels with each field in a row of its own, which lets the compiler run the shared
/// `finalize` on several at once.
class VoxelBatch {
 public:
  static constexpr std::size_t kSize = 32;

  void load(std::size_t lane, const Cell& cell) {
    const Moments moments = to_moments(cell.sums());
    count_[lane] = moments.count;
    for (std::size_t k = 0; k < 3; ++k) {
      index_[k][lane] = cell.index[k];
      first_[k][lane] = moments.first[k];
    }
    for (std::size_t k = 0; k < 6; ++k) second_[k][lane] = moments.second[k];
  }

  void finalize_lanes(std::size_t lanes, const GridRules rules) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      Moments moments = {count_[lane], {first_[0][lane], first_[1][lane], first_[2][lane]}};
      for (std::size_t k = 0; k < 6; ++k) moments.second[k] = second_[k][lane];
      Voxel voxel{};
      kept_[lane] = finalize(index(lane), moments, rules, voxel) ? 1 : 0;
      for (std::size_t k = 0; k < 3; ++k) mean_[k][lane] = voxel.mean[k];
      for (std::size_t k = 0; k < 6; ++k) {
        covariance_[k][lane] = voxel.covariance[k];
        inverse_[k][lane] = voxel.inverse_covariance[k];
      }
    }
  }

  /// Says whether the voxel is kept.
  bool store(std::size_t lane, Voxel& voxel) const {
    voxel.index = index(lane);
    voxel.count = count_[lane];
    for (std::size_t k = 0; k < 3; ++k) voxel.mean[k] = mean_[k][lane];
    for (std::size_t k = 0; k < 6; ++k) {
      voxel.covariance[k] = covariance_[k][lane];
      voxel.inverse_covariance[k] = inverse_[k][lane];
    }
    return kept_[lane] != 0;
  }

 private:
  template <class T>
  using Row = std::array<T, kSize>;

  VoxelIndex index(std::size_t lane) const {
    return {index_[0][lane], index_[1][lane], index_[2][lane]};
  }

  alignas(64) std::array<Row<std::int32_t>, 3> index_;
  Row<std::uint32_t> count_;
  std::array<Row<double>, 3> first_;
  std::array<Row<double>, 6> second_;

  Row<std::int32_t> kept_;
  std::array<Row<double>, 3> mean_;
  std::array<Row<float>, 6> covariance_;
  std::array<Row<float>, 6> inverse_;
};

/// See `Kernels::finalize`.
inline std::size_t finalize_cells(std::span<const CellRef> refs, const Cell* cells,
                                  const GridRules& rules, Voxel* voxels) {
  constexpr std::size_t kSize = VoxelBatch::kSize;
  VoxelBatch batch;
  std::size_t kept = 0;
  for (std::size_t begin = 0; begin < refs.size(); begin += kSize) {
    const std::size_t lanes = std::min(kSize, refs.size() - begin);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      cells[refs[std::min(begin + kSize + lane, refs.size() - 1)].cell].prefetch();
      batch.load(lane, cells[refs[begin + lane].cell]);
    }
    batch.finalize_lanes(lanes, rules);
    for (std::size_t lane = 0; lane < lanes; ++lane)
      kept += batch.store(lane, voxels[kept]) ? 1 : 0;
  }
  return kept;
}

}  // namespace cistern::detail::cpu
