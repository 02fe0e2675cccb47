#pragma once

#include <cstddef>

#include "cistern/core/stream.hpp"

namespace cistern::detail {

/// Recordable. Count one transfer that is queued on `stream`.
void count_upload(std::size_t size_bytes, StreamRef stream);
void count_download(std::size_t size_bytes, StreamRef stream);

void count_driver_allocation();
void count_host_wait();

}  // namespace cistern::detail
