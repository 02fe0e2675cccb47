#include <algorithm>
#include <limits>
#include <optional>

#include "cistern/memory/copy.hpp"
#include "core/counting.hpp"
#include "points/build_engine.hpp"
#include "points/cuda/accumulate.hpp"
#include "points/cuda/collect.hpp"
#include "points/cuda/uploader.hpp"

namespace cistern::detail {
namespace cuda {
namespace {

/// Up to this size a kernel reads pinned points sooner than the copy engine can start, finish and
/// hand over; beyond it the copy engine's higher rate wins.
constexpr std::size_t kInPlaceBytes = std::size_t{8} << 20;

/// A cloud may well come near `max_voxels`, and then fills half of the slots. Hardly any has a
/// voxel for each point, which would fill four in five.
std::size_t slots_for(const BuildJob& job) {
  return std::min(2 * job.voxel_limit, job.points + job.points / 4) + 64;
}

class CudaEngine final : public BuildEngine {
 public:
  CudaEngine(const Pool& pool, const VoxelGridOptions& options)
      : pool_(pool.share()), rules_(options) {}

  void build(const BuildJob& job, StreamRef stream) override {
    const DeviceScope scope(pool_.device());
    // Whatever can be refused comes before the first kernel, which leaves the table in use.
    const VoxelTable table = prepare_table(job, stream);
    prepare_uploads(job, stream);

    const auto add = [&](Batch batch) {
      batch.count = job.count;
      accumulate(batch, rules_, table, stream);
    };
    for (const Cloud& cloud : job.clouds) {
      if (needs_copy(cloud, job)) {
        uploader_->upload(cloud, staging_.data(), stream, std::ref(add));
      } else {
        add({cloud.source});
        if (cloud.bytes.location().on_host()) count_upload(cloud.bytes.size(), stream);
      }
    }
    collect(table, rules_, job, stream);
  }

  void reserve(const BuildJob& job, StreamRef stream) override {
    const DeviceScope scope(pool_.device());
    prepare_table(job, stream);
    prepare_uploads(job, stream);
  }

 private:
  bool needs_copy(const Cloud& cloud, const BuildJob& job) const {
    const Location location = cloud.bytes.location();
    if (!location.pinned) return location.on_host();
    if (properties(pool_.device()).integrated != 0) return false;
    // A kernel would fetch unaligned coordinates across the bus a byte at a time.
    if (!cloud.source.aligned) return true;
    // Only a kernel can stop at a count that the host does not know.
    return job.count == nullptr && cloud.bytes.size() > kInPlaceBytes;
  }

  VoxelTable prepare_table(const BuildJob& job, StreamRef stream) {
    const std::size_t size = slots_for(job);
    try {
      if (size >= std::numeric_limits<std::uint32_t>::max()) {
        throw OutOfMemory("a table has fewer than 2^32 slots");
      }
      make_clear_room(slots_, size, stream);
      make_clear_room(tally_, 1, stream);
      make_room(occupied_, size, pool_, stream);
    } catch (const OutOfMemory& error) {
      throw OutOfMemory("build: no room for a table of ", job.voxel_limit,
                        " voxels; a lower max_voxels needs less (", error.what(), ")");
    }
    return {.slots = slots_.data(),
            .occupied = occupied_.data(),
            .tally = tally_.data(),
            .size = static_cast<std::uint32_t>(size),
            .limit = static_cast<std::uint32_t>(job.voxel_limit),
            .may_wrap = job.points >= kPointsBeforeWrap};
  }

  void prepare_uploads(const BuildJob& job, StreamRef stream) {
    for (const Cloud& cloud : job.clouds) {
      if (!needs_copy(cloud, job)) continue;
      if (!cloud.bytes.location().pinned && stream.recording()) {
        throw InvalidState("build: points in plain host memory cannot be recorded; pin them");
      }
      make_room(staging_, Uploader::room_bytes(cloud), pool_, stream);
      if (!uploader_) uploader_.emplace(pool_.device());
    }
  }

  template <class T>
  void make_clear_room(Buffer<T>& buffer, std::size_t size, StreamRef stream) {
    if (make_room(buffer, size, pool_, stream)) fill(buffer.view().bytes(), std::byte{0}, stream);
  }

  Pool pool_;
  GridRules rules_;
  Buffer<Slot> slots_;
  Buffer<std::uint32_t> occupied_;
  Buffer<Tally> tally_;
  Buffer<std::byte> staging_;
  std::optional<Uploader> uploader_;
};

}  // namespace
}  // namespace cuda

std::unique_ptr<BuildEngine> make_cuda_engine(const Pool& pool, const VoxelGridOptions& options) {
  return std::make_unique<cuda::CudaEngine>(pool, options);
}

}  // namespace cistern::detail
