#include "channel/futex.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace cistern::bench {

void futex_wait(std::uint32_t& word, std::uint32_t seen) {
  syscall(SYS_futex, &word, FUTEX_WAIT, seen, nullptr);
}

void futex_wake(std::uint32_t& word) { syscall(SYS_futex, &word, FUTEX_WAKE, 1); }

}  // namespace cistern::bench
