#pragma once

#include <cstdint>

namespace cistern {

/// What Cistern has asked of its backends in this process. Subtract two readings to see what the
/// code between them cost. Work counts when it is queued; recorded work counts at each replay.
struct Counters {
  std::uint64_t bytes_uploaded = 0;    ///< Host to GPU, by a copy or a kernel that reads in place.
  std::uint64_t bytes_downloaded = 0;  ///< GPU to host, likewise.
  std::uint64_t uploads = 0;
  std::uint64_t downloads = 0;
  std::uint64_t driver_allocations = 0;  ///< Memory taken from the system or a GPU driver.
  std::uint64_t host_waits = 0;          ///< Calls that blocked on a stream or an event.

  friend bool operator==(const Counters&, const Counters&) = default;
};

Counters operator-(const Counters& later, const Counters& earlier);

/// The totals of all threads and devices. Thread-safe.
Counters counters();

}  // namespace cistern
