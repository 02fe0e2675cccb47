#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "cistern/memory/pool.hpp"

namespace cistern::detail {

/// The size of a message when neither side stages. MPI counts in an `int`.
inline constexpr std::size_t kHostChunkBytes = 16 << 20;

/// Small enough that a frame's copies overlap its messages.
inline constexpr std::size_t kStagedChunkBytes = 1 << 20;

/// MPI gets host memory alone, since it need not know of GPUs.
inline bool is_staged(const Location& location) { return !location.on_host(); }

inline std::size_t chunk_bytes_for(bool either_is_staged) {
  return either_is_staged ? kStagedChunkBytes : kHostChunkBytes;
}

/// A stream for the copies, if there are any.
inline std::optional<Stream> staging_stream(const Location& location) {
  if (!is_staged(location)) return std::nullopt;
  return Stream(location.device);
}

/// Keeps a cluster's staging memory from one transfer to the next. Thread-safe.
class StagingPools {
 public:
  /// At `Location::staging_for(device)`, for the host to use at once.
  Buffer<std::byte> allocate(Device device, std::size_t size_bytes);

 private:
  std::mutex mutex_;
  std::vector<Pool> pools_;
};

/// The host memory that a chunk of a GPU's passes through, in either direction.
class Stage {
 public:
  Stage(StagingPools& pools, Device device, std::size_t capacity_bytes);

  /// For the next chunk, once the last is done.
  void resize(std::size_t size_bytes) { size_bytes_ = size_bytes; }

  /// What MPI reads or writes.
  std::span<std::byte> bytes() {
    return (plain_.empty() ? near_ : plain_).span().first(size_bytes_);
  }

  /// Queued.
  void download(View<const std::byte> from, StreamRef stream);
  void upload(View<std::byte> to, StreamRef stream);

  /// Whether that has run. Throws the stream's fault.
  bool done();

 private:
  View<std::byte> near() { return near_.view().slice(0, size_bytes_); }

  std::size_t size_bytes_;
  Buffer<std::byte> near_;
  // A Vulkan driver may map its memory as a device's, which the kernel does not pin for MPI.
  Buffer<std::byte> plain_;
  std::optional<Event> copied_;
  bool downloading_ = false;
};

}  // namespace cistern::detail
