#include "cistern/core/counters.hpp"

#include <atomic>

#include "core/counting.hpp"
#include "core/stream_state.hpp"

namespace cistern {
namespace {

using Total = std::atomic<std::uint64_t>;

struct Direction {
  Total bytes;
  Total calls;
};

Direction up;
Direction down;
Total driver_allocations;
Total host_waits;

void count_transfer(Direction& direction, std::size_t size_bytes, StreamRef stream) {
  detail::StreamState::of(stream).when_queued([&direction, size_bytes](StreamRef) {
    direction.bytes += size_bytes;
    ++direction.calls;
  });
}

}  // namespace

Counters counters() {
  return {up.bytes, down.bytes, up.calls, down.calls, driver_allocations, host_waits};
}

Counters operator-(const Counters& later, const Counters& earlier) {
  return {later.bytes_uploaded - earlier.bytes_uploaded,
          later.bytes_downloaded - earlier.bytes_downloaded,
          later.uploads - earlier.uploads,
          later.downloads - earlier.downloads,
          later.driver_allocations - earlier.driver_allocations,
          later.host_waits - earlier.host_waits};
}

namespace detail {

void count_upload(std::size_t size_bytes, StreamRef stream) {
  count_transfer(up, size_bytes, stream);
}

void count_download(std::size_t size_bytes, StreamRef stream) {
  count_transfer(down, size_bytes, stream);
}

void count_driver_allocation() { ++driver_allocations; }

void count_host_wait() { ++host_waits; }

}  // namespace detail
}  // namespace cistern
