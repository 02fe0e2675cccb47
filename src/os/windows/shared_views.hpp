#pragma once

#include <cstdint>
#include <optional>

#include "os/windows/system.hpp"

// The views of shared files that this process has mapped. Thread-safe.

namespace cistern::os {

/// The same in every process, for the same byte of the same file.
struct SharedPlace {
  std::uint64_t file = 0;
  std::size_t offset_bytes = 0;
};

void add_shared_view(const void* start, std::size_t size_bytes, std::uint64_t file);

/// False if no view starts there.
bool remove_shared_view(const void* start) noexcept;

/// Nothing for private memory.
std::optional<SharedPlace> shared_place_of(const void* address) noexcept;

}  // namespace cistern::os
