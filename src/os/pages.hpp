#pragma once

#include <cstddef>

namespace cistern::os {

/// Maps zeroed pages, huge ones where the system offers them, or returns null. A page takes real
/// memory only once it is touched.
void* map_pages(std::size_t size_bytes) noexcept;

void unmap_pages(void* pages, std::size_t size_bytes) noexcept;

}  // namespace cistern::os
