#include "os/waiting.hpp"

namespace cistern::os {

void relax() noexcept {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

void prefetch_to_write(const void* address) noexcept {
#if defined(__x86_64__)
  asm volatile("prefetchw (%0)" : : "r"(address));  // The compiler would only ask to read.
#else
  __builtin_prefetch(address, 1);
#endif
}

}  // namespace cistern::os
