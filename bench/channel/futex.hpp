#pragma once

#include <cstdint>

// Between processes, which `std::atomic::wait` is not made for.
namespace cistern::bench {

/// Sleeps until a wake, unless `word` is no longer `seen`.
void futex_wait(std::uint32_t& word, std::uint32_t seen);
void futex_wake(std::uint32_t& word);

}  // namespace cistern::bench
