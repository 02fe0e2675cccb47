#include "points/cuda/uploader.hpp"

#include <algorithm>

#include "core/counting.hpp"

namespace cistern::detail::cuda {
namespace {

/// A piece is half of what is left, down to this size. So there are few copies, each hides the
/// kernel before it, and the last kernel, which nothing hides, is short.
constexpr std::size_t kLastPieceBytes = std::size_t{4} << 20;

/// The staged copy keeps the cloud's address modulo this, and so its alignment.
constexpr std::size_t kWidestScalarBytes = sizeof(double);

}  // namespace

Uploader::Uploader(Device gpu) : gpu_(gpu), event_(gpu) {
  const DeviceScope scope(gpu_);
  check(cudaStreamCreateWithFlags(&copies_, cudaStreamNonBlocking), "create a stream");
}

Uploader::~Uploader() {
  const DeviceScope scope(gpu_);
  cudaStreamDestroy(copies_);  // Queued copies still run.
}

std::size_t Uploader::room_bytes(const Cloud& cloud) {
  return cloud.bytes.size() + kWidestScalarBytes;
}

void Uploader::upload(const Cloud& cloud, std::byte* staging, StreamRef stream,
                      const std::function<void(const Batch&)>& consume) {
  const PointSource& source = cloud.source;
  staging += reinterpret_cast<std::uintptr_t>(source.data) % kWidestScalarBytes;
  event_.record(native(stream));
  event_.hold_back(copies_);

  std::size_t copied_bytes = 0;
  for (std::size_t first = 0; first < source.count;) {
    const std::size_t left = source.count - first;
    const std::size_t count = left * source.stride_bytes > kLastPieceBytes ? (left + 1) / 2 : left;
    // Up to the end of the piece's last point, which in planar data lies far ahead.
    const std::size_t end_bytes = cloud.bytes.size() - (left - count) * source.stride_bytes;
    check(cudaMemcpyAsync(staging + copied_bytes, source.data + copied_bytes,
                          end_bytes - copied_bytes, cudaMemcpyHostToDevice, copies_),
          "upload points");
    count_upload(end_bytes - copied_bytes, stream);
    copied_bytes = end_bytes;
    event_.record(copies_);
    event_.hold_back(native(stream));

    Batch batch = {source.slice(first, count), first};
    batch.source.data = staging + first * source.stride_bytes;

    consume(batch);
    first += count;
  }
  if (!cloud.bytes.location().pinned) count_host_wait();
}

}  // namespace cistern::detail::cuda
