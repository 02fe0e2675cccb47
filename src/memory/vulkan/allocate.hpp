#pragma once

#include <memory>

#include "memory/vulkan/bound_buffer.hpp"

namespace cistern::detail::vulkan {

/// A bound buffer at `location`, of `size_bytes` and `spare_bytes` more. Throws an allocation
/// error, which names the first alone.
std::unique_ptr<BoundBuffer> allocate_buffer(const Location& location, std::size_t size_bytes,
                                             std::size_t spare_bytes = 0);

/// Throws `ExternalMemoryNotSupported` unless the device exports and imports buffers.
void require_memory_sharing(const Context& context, const char* operation);

}  // namespace cistern::detail::vulkan
