#include "os/pages.hpp"

#include <sys/mman.h>

namespace cistern::os {

void* map_pages(std::size_t size_bytes) noexcept {
  void* pages = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, size_bytes, MADV_HUGEPAGE);  // Only advice: small pages work too.
  return pages;
}

void unmap_pages(void* pages, std::size_t size_bytes) noexcept { munmap(pages, size_bytes); }

}  // namespace cistern::os
