#include "gpu/sort_pipeline.hpp"

#include "cistern/points/detect_segments.hpp"
#include "cistern/points/morton_codes.hpp"
#include "cistern/points/segment_statistics.hpp"
#include "cistern/points/sort_pairs.hpp"

namespace cistern::bench {

SortPipeline::SortPipeline(StagedCloud& cloud, Placement placement, std::size_t max_segments,
                           StreamRef stream)
    : cloud_(cloud),
      placement_(placement),
      stream_(stream),
      starts_(device_, max_segments + 1),
      voxels_(device_, max_segments),
      scratch_(device_, std::max({sort_pairs_scratch_bytes(device_, cloud.size()),
                                  detect_segments_scratch_bytes(device_, cloud.size()),
                                  segment_statistics_scratch_bytes(device_, max_segments)})) {}

void SortPipeline::run(Transfers transfers) {
  const bool bounce = transfers == Transfers::Six;
  if (placement_ == Placement::HostToHost) cloud_.upload(stream_);
  encode();
  if (bounce) bounce_pairs(codes_, indices_);
  sort();
  if (bounce) bounce_pairs(sorted_codes_, sorted_indices_);
  detect();
  if (bounce) bounce_segments();
  describe();
  if (placement_ == Placement::HostToHost) {
    download_voxels();
  } else {
    stream_.wait();
  }
}

std::vector<Voxel> SortPipeline::sorted_voxels() {
  const std::span<const Voxel> kept = voxels_.on_host.span().first(download_voxels());
  std::vector<Voxel> voxels(kept.begin(), kept.end());
  std::ranges::sort(voxels, {}, &Voxel::index);
  return voxels;
}

void SortPipeline::encode() {
  morton_codes({.points = cloud_.view(Placement::Resident),
                .codes = codes_.on_device,
                .indices = indices_.on_device},
               stream_);
}

void SortPipeline::sort() {
  sort_pairs({.keys = codes_.on_device,
              .values = indices_.on_device,
              .sorted_keys = sorted_codes_.on_device,
              .sorted_values = sorted_indices_.on_device,
              .scratch = scratch_},
             stream_);
}

void SortPipeline::detect() {
  detect_segments({.sorted_codes = sorted_codes_.on_device,
                   .starts = starts_.on_device,
                   .segment_count = segment_count_.on_device,
                   .scratch = scratch_},
                  stream_);
}

void SortPipeline::describe() {
  segment_statistics({.points = cloud_.view(Placement::Resident),
                      .sorted_indices = sorted_indices_.on_device,
                      .starts = starts_.on_device,
                      .segment_count = segment_count_.on_device,
                      .voxels = voxels_.on_device,
                      .voxel_count = voxel_count_.on_device,
                      .scratch = scratch_},
                     stream_);
}

void SortPipeline::bounce_pairs(Staged<std::uint64_t>& codes, Staged<std::uint32_t>& indices) {
  codes.download(cloud_.size(), stream_);
  indices.download(cloud_.size(), stream_);
  stream_.wait();
  codes.upload(cloud_.size(), stream_);
  indices.upload(cloud_.size(), stream_);
}

void SortPipeline::bounce_segments() {
  const std::size_t starts = read(segment_count_) + std::size_t{1};
  starts_.download(starts, stream_);
  stream_.wait();
  starts_.upload(starts, stream_);
}

std::uint32_t SortPipeline::read(Staged<std::uint32_t>& count) {
  count.download(1, stream_);
  stream_.wait();
  return count.on_host.span()[0];
}

std::uint32_t SortPipeline::download_voxels() {
  const std::uint32_t count = read(voxel_count_);
  voxels_.download(count, stream_);
  stream_.wait();
  return count;
}

}  // namespace cistern::bench
